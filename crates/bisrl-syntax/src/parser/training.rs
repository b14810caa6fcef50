//! Trains the parser's network to give each word's head and relation a high probability.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bisrl_core::{MAX_SENTENCE_WORDS, Sentence};
use bisrl_maxent::{Feature, softmax};
use bisrl_nn::add_scaled;
use bisrl_nn::train::{Adam, BiLstm, Embeddings, FixedMatrix, Linear, dropout};
use rustc_hash::FxHashMap;

use super::scoring::{VIEW, View, arc_gradient, arc_scores, describe_arc, relation_gradient};
use super::words::{FEATURES, features};
use super::{EMBEDDING, Parameters, Parser, RELATIONS};
use crate::TrainOptions;
use crate::table::Table;
use crate::vocabulary::Vocabulary;

/// A batch is closed when it has this many words, or a twentieth of the treebank's.
const BATCH: usize = 250;
const RATE: f32 = 0.006;
const EMBEDDING_RATE: f32 = 0.04;
/// The share of training over which the rate rises; it falls to zero over the rest.
const WARM_UP: f32 = 0.03;
const DROPOUT: f32 = 0.25;
/// A feature that was seen `n` times is hidden with a chance of `FEATURE_DROPOUT + RARITY / (1 + n)`.
const FEATURE_DROPOUT: f32 = 0.25;
/// The chance that a word's tags are hidden.
const TAG_DROPOUT: f32 = 0.1;
const RARITY: f32 = 1.0;

/// One word of a training sentence. The root comes first, as word 0.
struct Word {
    rows: [Option<u32>; FEATURES],
    head: usize,
    relation: Option<usize>,
}

impl Parser {
    pub(crate) fn train(
        treebank: &[&Sentence],
        vocabulary: &Vocabulary,
        options: &TrainOptions,
    ) -> Self {
        let fits =
            |s: &&Sentence| s.dependencies.is_some() && (1..=MAX_SENTENCE_WORDS).contains(&s.len());
        let treebank: Vec<_> = treebank.iter().copied().filter(fits).collect();
        let features: Vec<_> = treebank.iter().map(|s| features(&s.tokens, vocabulary)).collect();
        let mut trainer = Trainer::new(&features, relations(&treebank), options.seed);
        let examples: Vec<_> = treebank
            .iter()
            .zip(&features)
            .map(|(gold, words)| trainer.example(gold, words))
            .collect();

        let batch_size = BATCH.min(examples.iter().map(Vec::len).sum::<usize>() / 20);
        let schedule = options.schedule(examples.len(), options.epochs);
        let (mut batch, mut words) = (Vec::new(), 0);
        for (step, &index) in schedule.iter().enumerate() {
            batch.push(&*examples[index]);
            words += examples[index].len();
            if words >= batch_size {
                let done = (step as f32 + 0.5) / schedule.len() as f32;
                trainer.learn(&batch, (done / WARM_UP).min(1.0 - done));
                batch.clear();
                words = 0;
            }
        }
        trainer.finish()
    }
}

/// The relations that the network has room for, commonest first.
fn relations(treebank: &[&Sentence]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for tree in treebank.iter().filter_map(|sentence| sentence.dependencies.as_ref()) {
        for word in (0..tree.len()).filter(|&word| tree.head(word).is_some()) {
            *counts.entry(tree.relation(word)).or_default() += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().take(RELATIONS).map(|(name, _)| name.into()).collect()
}

/// Turns scores into the gradient of the log loss. Tiny parts are dropped, but the sum stays zero,
/// or else all scores would drift upwards together.
fn log_loss_gradient(scores: &mut [f32], gold: usize) {
    softmax(scores);
    scores.iter_mut().for_each(|share| *share = if *share < 1e-3 { 0.0 } else { *share });
    scores[gold] -= scores.iter().sum::<f32>();
}

struct Trainer {
    /// All but the embeddings, which need more bits while they are learned.
    parser: Parameters,
    embeddings: FixedMatrix<EMBEDDING>,
    adam: Adam,
    /// For each embedding, its chance of being hidden.
    hiding: Vec<f32>,
    /// For each embedding, the sum of the mean squares of its gradients.
    squares: Vec<f32>,
    random: fastrand::Rng,
}

impl Trainer {
    /// Each feature that is seen more than once gets an embedding.
    fn new(features: &[Vec<[Feature; FEATURES]>], relations: Vec<String>, seed: u64) -> Self {
        let mut counts = FxHashMap::<_, u32>::default();
        features.iter().flatten().flatten().for_each(|&f| *counts.entry(f).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
        counts.sort_unstable_by_key(|&(feature, count)| (Reverse(count), feature));
        let mut random = fastrand::Rng::with_seed(seed);
        let embeddings = FixedMatrix::random(counts.len(), 0.05, &mut random);
        let parser = Parameters {
            rows: Table::new(counts.iter().map(|count| count.0).zip(0..)),
            embeddings: Embeddings::default(),
            lower: BiLstm::new(&mut random),
            upper: BiLstm::new(&mut random),
            views: Linear::new(&mut random),
            labels: Linear::new(&mut random),
            relations,
        };
        let hiding =
            counts.iter().map(|&(_, n)| FEATURE_DROPOUT + RARITY / (1.0 + n as f32)).collect();
        Self {
            parser,
            embeddings,
            adam: Adam::default(),
            hiding,
            squares: vec![1e-3; counts.len()],
            random,
        }
    }

    fn example(&self, gold: &Sentence, features: &[[Feature; FEATURES]]) -> Vec<Word> {
        let word = |(at, features): (usize, &[Feature; FEATURES])| {
            let arc = gold.dependencies.as_ref().zip(at.checked_sub(1));
            let arc = arc.and_then(|(tree, word)| Some((tree.head(word)?, tree.relation(word))));
            Word {
                rows: features.map(|feature| self.parser.rows.get(feature)),
                head: arc.map_or(0, |(head, _)| head + 1),
                relation: arc
                    .and_then(|(_, own)| self.parser.relations.iter().position(|r| r == own)),
            }
        };
        features.iter().enumerate().map(word).collect()
    }

    /// One step of training, at a share `rate_share` of the full rates.
    fn learn(&mut self, batch: &[&[Word]], rate_share: f32) {
        self.adam.start_batch(RATE * rate_share);
        let (mut sentences, mut end) = (Vec::new(), 0);
        for words in batch {
            sentences.push(end..end + words.len());
            end += words.len();
        }
        let (mut input, used) = self.embed(batch, end);
        let seeds = [(); 3].map(|()| self.random.u32(..));

        dropout(&mut input, DROPOUT, seeds[0]);
        let mut lower = FixedMatrix::zeros(end);
        let lower_traces = self.parser.lower.forward(&input, &sentences, &mut lower);
        let mut upper = lower.clone();
        dropout(&mut lower, DROPOUT, seeds[1]);
        let upper_traces = self.parser.upper.forward(&lower, &sentences, &mut upper);
        dropout(&mut upper, DROPOUT, seeds[2]);
        let for_views = self.view_gradients(batch, &self.parser.views.forward(&upper));

        let Self { parser, adam, .. } = self;
        let mut for_upper = FixedMatrix::zeros(end);
        parser.views.backward(&for_views, &mut for_upper);
        parser.views.update(&upper, &for_views, adam);
        dropout(&mut for_upper, DROPOUT, seeds[2]);
        let mut for_lower = parser.upper.learn(&lower, &sentences, upper_traces, &for_upper, adam);
        dropout(&mut for_lower, DROPOUT, seeds[1]);
        for_lower.iter_mut().zip(&*for_upper).for_each(|(sum, row)| add_scaled(sum, row, 1.0));
        let mut for_input = parser.lower.learn(&input, &sentences, lower_traces, &for_lower, adam);
        dropout(&mut for_input, DROPOUT, seeds[0]);
        self.update_embeddings(used, &for_input, rate_share);
    }

    /// The sum of each word's embeddings, some of them hidden, and each pair of an embedding and a
    /// word that was used.
    fn embed(
        &mut self,
        batch: &[&[Word]],
        words: usize,
    ) -> (FixedMatrix<EMBEDDING>, Vec<(u32, u32)>) {
        let (mut input, mut used) =
            (FixedMatrix::zeros(words), Vec::with_capacity(words * FEATURES));
        for (at, word) in batch.iter().copied().flatten().enumerate() {
            // The two tags follow the word itself, and are hidden together.
            let tags_hidden = self.random.f32() < TAG_DROPOUT;
            for (feature, row) in word.rows.iter().enumerate() {
                let Some(row) = *row else { continue };
                let hidden = self.random.f32() < self.hiding[row as usize];
                if !if matches!(feature, 1 | 2) { tags_hidden } else { hidden } {
                    add_scaled(&mut input[at], &self.embeddings[row as usize], 1.0);
                    used.push((row, at as u32));
                }
            }
        }
        (input, used)
    }

    /// AdaGrad, with one sum of squares for each embedding.
    fn update_embeddings(
        &mut self,
        mut used: Vec<(u32, u32)>,
        gradient: &[[f32; EMBEDDING]],
        rate_share: f32,
    ) {
        used.sort_unstable_by_key(|&(row, word)| u64::from(row) << 32 | u64::from(word));
        for same in used.chunk_by(|a, b| a.0 == b.0) {
            let (row, mut sum) = (same[0].0 as usize, [0.0; EMBEDDING]);
            same.iter().for_each(|&(_, word)| add_scaled(&mut sum, &gradient[word as usize], 1.0));
            self.squares[row] += sum.iter().map(|g| g * g).sum::<f32>() / EMBEDDING as f32;
            let step = EMBEDDING_RATE * rate_share / self.squares[row].sqrt();
            add_scaled(&mut self.embeddings[row], &sum, -step);
        }
    }

    /// The gradient of the log loss of heads and relations for the views. It also trains the last
    /// layer, which names the relations.
    fn view_gradients(&mut self, batch: &[&[Word]], views: &[View]) -> FixedMatrix<VIEW> {
        let mut sums = FixedMatrix::zeros(views.len());
        let (mut arcs, mut golds, mut start) = (Vec::new(), Vec::new(), 0);
        for words in batch {
            let (views, sums) = (&views[start..][..words.len()], &mut sums[start..]);
            let mut scores = arc_scores(views);
            for (at, scores) in scores.chunks_mut(words.len()).enumerate().skip(1) {
                let Word { head, relation, .. } = words[at];
                scores[at] = f32::MIN;
                log_loss_gradient(scores, head);
                arc_gradient(views, at, scores, sums);
                arcs.extend(relation.map(|_| describe_arc(views, at, head)));
                golds.extend(relation.map(|relation| (relation, [start + at, start + head])));
            }
            start += words.len();
        }
        let Parameters { labels, relations, .. } = &mut self.parser;
        let (mut for_labels, mut for_arcs) =
            (labels.forward(&arcs), FixedMatrix::zeros(arcs.len()));
        for (scores, &(gold, _)) in for_labels.iter_mut().zip(&golds) {
            log_loss_gradient(&mut scores[..relations.len()], gold);
            scores[relations.len()..].fill(0.0);
        }
        labels.backward(&for_labels, &mut for_arcs);
        labels.update(&arcs, &for_labels, &mut self.adam);
        for ((arc, gradient), (_, ends)) in arcs.iter().zip(&*for_arcs).zip(golds) {
            relation_gradient(arc, gradient, ends, &mut sums);
        }
        sums
    }

    fn finish(self) -> Parser {
        let mut parser = self.parser;
        parser.embeddings = self.embeddings.into();
        parser.lower.round();
        parser.upper.round();
        parser.views.round();
        parser.labels.round();
        parser.into()
    }
}
