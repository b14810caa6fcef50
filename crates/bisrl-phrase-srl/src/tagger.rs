//! A BIO tagger of arguments that sees no tree, so that parser errors cannot hide a span from it.

use bisrl_core::{Frame, Role, Span};
use bisrl_crf::{Corpus, Crf, Lattice, Sequence};
use bisrl_maxent::{Batch, Feature, combine, features};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::examples::Instance;
use crate::optimisers::Hyperparameters;
use crate::words::{Words, between, bucket};

/// Outside, the predicate, then begin and inside for each group of roles.
const LABELS: usize = 2 + 2 * GROUPS;
const GROUPS: usize = 3;
const PREDICATE: usize = 1;
/// How many words on either side of the predicate are tagged.
const REACH: usize = 40;
/// Less probable spans are not listed.
const FLOOR: f32 = 0.005;

fn begin(group: usize) -> usize {
    2 + 2 * group
}

fn group(role: &Role) -> usize {
    match role.as_str() {
        "A0" => 0,
        _ if role.is_core() => 1,
        _ => 2,
    }
}

fn window(words: &Words, predicate: usize) -> Span {
    Span::new(predicate.saturating_sub(REACH), (predicate + REACH + 1).min(words.len()))
}

/// A span that the tagger finds likely enough.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proposal {
    pub(crate) span: Span,
    pub(crate) probability: f32,
    group: usize,
}

/// What the tagger says of a span, each probability on a coarse scale.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct SpanFeatures {
    pub(crate) span: u64,
    /// That some argument starts where this span does.
    pub(crate) start: u64,
    /// That some argument ends where this span does.
    pub(crate) end: u64,
    /// The likeliest other span that overlaps this one.
    pub(crate) rival: u64,
    pub(crate) group: u64,
}

impl SpanFeatures {
    /// Stands in where the tagger has not run: middling probabilities, and a rival and a group
    /// that no weight knows.
    pub(crate) const UNDECIDED: Self =
        Self { span: 4, start: 4, end: 4, rival: u64::MAX, group: u64::MAX };

    pub(crate) fn of(span: Span, proposals: &[Proposal]) -> Self {
        let (mut own, mut start, mut end, mut rival, mut group) = (0.0, 0.0, 0.0, 0f32, GROUPS);
        for proposal in proposals {
            // Multiplying by 0 or 1 is quicker than branches that are hard to predict.
            let (other, same) = (proposal.span, proposal.span == span);
            start += f32::from(other.start == span.start) * proposal.probability;
            end += f32::from(other.end == span.end) * proposal.probability;
            let overlaps = (other.start < span.end) & (span.start < other.end);
            rival = rival.max(f32::from(overlaps & !same) * proposal.probability);
            if same {
                (own, group) = (proposal.probability, proposal.group);
            }
        }
        let steps = [FLOOR, 0.02, 0.05, 0.12, 0.25, 0.4, 0.6, 0.8, 0.92];
        let [span, start, end, rival] = [own, start, end, rival]
            .map(|p| steps.iter().filter(|&&step| p >= step).count() as u64);
        Self { span, start, end, rival, group: group as u64 }
    }
}

/// What the predicates of one sentence share: each word's scores on either side of a predicate.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    local: Vec<[Option<[f32; LABELS]>; 2]>,
    lattice: Lattice,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Tagger(Crf);

impl Tagger {
    pub(crate) fn train<'a>(
        instances: impl Iterator<Item = &'a Instance<'a>>,
    ) -> Result<Self, Error> {
        let mut corpus = Corpus::new(LABELS);
        let (mut sequence, mut features) = (Sequence::new(), Vec::new());
        for instance in instances {
            for frame in instance.sentence.frames.iter().filter(|frame| !frame.arguments.is_empty())
            {
                let window = window(&instance.words, frame.predicate);
                let verb = Verb::new(&instance.words, frame.predicate);
                sequence.clear();
                for at in window.range() {
                    features.clear();
                    local_features(&instance.words, at, at < frame.predicate, &mut features);
                    verb.features(&instance.words, at, &mut features);
                    sequence.push(&features);
                }
                corpus.push(&sequence, &labels(frame, window), instance.weight)?;
            }
        }
        Ok(Self(Crf::train(&corpus, &Hyperparameters::TAGGER.options_for(corpus.len()))?))
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.0.labels() == LABELS
    }

    /// The likely arguments of a predicate, sorted by span.
    pub(crate) fn propose(
        &self,
        words: &Words,
        predicate: usize,
        scratch: &mut Scratch,
    ) -> Vec<Proposal> {
        let (Scratch { local, lattice }, mut batch) = (scratch, Batch::new());
        let (window, verb) = (window(words, predicate), Verb::new(words, predicate));
        local.resize(words.len(), [None; 2]);
        for at in window.range() {
            if local[at][usize::from(at < predicate)].is_none() {
                batch.push_with(|out| local_features(words, at, at < predicate, out));
            }
            batch.push_with(|out| verb.features(words, at, out));
        }
        let scores = self.0.weights().score_batch(&mut batch);
        let mut rows = scores.as_chunks::<LABELS>().0.iter();
        let mut next_row = || rows.next().copied().unwrap_or_default();
        self.0.reset(window.len(), lattice);
        for at in window.range() {
            let local = *local[at][usize::from(at < predicate)].get_or_insert_with(&mut next_row);
            let own = next_row();
            let sums: [f32; LABELS] = std::array::from_fn(|label| local[label] + own[label]);
            lattice.emissions_mut(at - window.start).copy_from_slice(&sums);
        }
        let marginals = self.0.marginals(lattice);
        let mut proposals: Vec<Proposal> = Vec::with_capacity(32);
        for (start, group) in
            (0..window.len()).flat_map(|start| (0..GROUPS).map(move |g| (start, g)))
        {
            for (end, probability) in
                marginals.spans_from(start, begin(group), begin(group) + 1, FLOOR)
            {
                let span = Span::new(window.start + start, window.start + end);
                if probability >= FLOOR && !span.contains(predicate) {
                    proposals.push(Proposal { span, probability, group });
                }
            }
        }
        proposals.sort_unstable_by(|a, b| {
            a.span
                .cmp(&b.span)
                .then(b.probability.total_cmp(&a.probability))
                .then(a.group.cmp(&b.group))
        });
        proposals.dedup_by(|lesser, best| {
            best.probability += if lesser.span == best.span { lesser.probability } else { 0.0 };
            lesser.span == best.span
        });
        proposals
    }
}

fn labels(frame: &Frame, window: Span) -> Vec<usize> {
    let mut labels = vec![0; window.len()];
    for argument in &frame.arguments {
        let start = argument.span.start.max(window.start);
        for at in start..argument.span.end.min(window.end) {
            labels[at - window.start] = begin(group(&argument.role)) + usize::from(at > start);
        }
    }
    labels[frame.predicate - window.start] = PREDICATE;
    labels
}

/// The features of a word that depend only on which side of it the predicate is.
fn local_features(words: &Words, at: usize, before: bool, out: &mut Vec<Feature>) {
    let [far_left, left, word, right, far_right] = [-2, -1, 0, 1, 2].map(|by| words.near(at, by));
    out.extend(features![601 + 50 * u64::from(before);
        [word.form], [left.form], [right.form], [word.cluster], [left.cluster], [word.class, left.class],
        [word.suffix], [left.suffix], [left.shape, word.shape], [word.shape, right.shape],
        [far_left.upos, left.shape, word.upos], [left.upos, word.shape, right.upos],
        [word.upos, right.shape, far_right.upos], [left.form, word.form], [word.shape, right.cluster],
    ]);
}

/// What the tagger knows of a predicate.
struct Verb {
    at: usize,
    lemma: u64,
    /// The predicate's tag, and whether an auxiliary or a marker precedes it.
    form: u64,
    /// The first function word or mark that follows, such as 的.
    closer: u64,
}

impl Verb {
    fn new(words: &Words, at: usize) -> Self {
        let function_word = |by| Some(words.near(at, by)).filter(|word| word.shape == word.form);
        let complementizer =
            [-1, -2].into_iter().find_map(function_word).map_or(0, |word| word.lemma);
        let closer = (1..6).find_map(function_word).map_or(0, |word| word.form);
        Self {
            at,
            lemma: words.at(at).lemma,
            form: combine(words.at(at).tag, complementizer),
            closer,
        }
    }

    fn features(&self, words: &Words, at: usize, out: &mut Vec<Feature>) {
        if at == self.at {
            return out.extend(features![701; [0], [1], [2]]);
        }
        let [left, word, right] = [-1, 0, 1].map(|by| words.near(at, by));
        let gap = between(Span::word(at), self.at);
        let (passed, distance) = (words.count(gap), bucket(gap.len()));
        let clauses = passed.marks * 4 + passed.verbs;
        let near = gap.len().min(2);
        out.extend(features![721 + 50 * u64::from(at < self.at);
            [distance, word.shape], [distance, clauses], [clauses, passed.linkers.min(1), word.shape],
            [clauses, left.shape, word.upos], [clauses, passed.nouns, word.upos, right.upos],
            [self.form, clauses, passed.nouns.min(1)], [self.form, near, word.shape],
            [self.lemma, near, word.shape], [self.lemma, passed.marks.min(1), passed.verbs.min(1)],
            [self.closer, passed.marks.min(1), passed.linkers, word.upos], [passed.marks.min(1), passed.verbs.min(1), word.form],
        ]);
    }
}
