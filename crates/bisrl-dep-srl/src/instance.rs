//! One predicate as one labeller sees it: the features of every possible labelling.

use bisrl_core::{Role, Sentence};
use bisrl_maxent::{Feature, combine, feature, hash};

use crate::features::{Features, PAIRWISE, Predicate};
use crate::parameters::{Key, Parameters};
use crate::search::{Labelling, Table};

/// No argument is sought further from its predicate, so that time is linear in a line's length.
const REACH: usize = 60;
/// How far after a verb its particle may stand.
const PARTICLE_REACH: usize = 4;

/// The words that may be arguments before pruning: those within reach, except punctuation.
pub(crate) fn nearby_words(sentence: &Sentence, predicate: usize) -> impl Iterator<Item = usize> {
    let reach = predicate.saturating_sub(REACH)..sentence.len().min(predicate + REACH + 1);
    reach.filter(move |&word| word != predicate && !sentence.tokens[word].is_punctuation())
}

/// What is to be decided about a predicate, whichever labeller decides it.
pub(crate) struct Question {
    pub(crate) predicate: Predicate,
    /// The candidates, from left to right.
    pub(crate) words: Vec<usize>,
    pub(crate) rolesets: Vec<String>,
    senses: Vec<Sense>,
}

struct Sense {
    /// The roleset's hash.
    name: u64,
    /// What carries over to senses that training never saw: the number, and whether a particle
    /// that the roleset names is there.
    kind: Feature,
}

impl Question {
    pub(crate) fn new(
        sentence: &Sentence,
        predicate: Predicate,
        words: Vec<usize>,
        rolesets: Vec<String>,
    ) -> Self {
        let following = sentence.tokens.iter().skip(predicate.word + 1).take(PARTICLE_REACH);
        let sense = |roleset: &String| {
            let (lemma, number) = roleset.rsplit_once('.').unwrap_or((roleset, ""));
            let kind = match lemma.rsplit_once('_') {
                Some((_, particle)) => feature(
                    1,
                    [following.clone().any(|token| token.lemma_or_norm() == particle).into()],
                ),
                None => feature(2, [hash(number)]),
            };
            Sense { name: hash(roleset), kind }
        };
        let senses = rolesets.iter().map(sense).collect();
        Self { predicate, words, rolesets, senses }
    }
}

pub(crate) struct Instance<'a> {
    question: &'a Question,
    roles: &'a [Role],
    shared: Vec<Feature>,
    sense_cues: Vec<Feature>,
    /// Each candidate's own features lie between two of `bounds`.
    local: Vec<Feature>,
    bounds: Vec<usize>,
    pairwise: Vec<[Feature; PAIRWISE]>,
}

impl<'a> Instance<'a> {
    /// Label `l` is no role if it is 0, and otherwise `roles[l − 1]`.
    pub(crate) fn new(view: &dyn Features, question: &'a Question, roles: &'a [Role]) -> Self {
        let (mut shared, mut sense_cues, mut local, mut bounds) =
            (Vec::new(), Vec::new(), Vec::new(), vec![0]);
        view.of_predicate(&question.predicate, &mut shared);
        view.of_sense(&question.predicate, &mut sense_cues);
        let extract = |&word: &usize| {
            let pairwise = view.of_word(&question.predicate, word, &mut local);
            bounds.push(local.len());
            pairwise
        };
        let pairwise = question.words.iter().map(extract).collect();
        Self { question, roles, shared, sense_cues, local, bounds, pairwise }
    }

    /// The local and pair-wise score of every choice.
    pub(crate) fn table(&self, parameters: &impl Parameters) -> Table {
        let (labels, senses) = (self.roles.len() + 1, 0..self.question.senses.len());
        let mut shared = vec![0.0; labels];
        parameters.add_labels(&self.shared, &mut shared);
        let mut local = shared.repeat(self.pairwise.len());
        for (candidate, row) in local.chunks_exact_mut(labels).enumerate() {
            parameters.add_labels(self.local(candidate), row);
        }
        let mut scores = local.repeat(senses.len());
        let choices = senses
            .clone()
            .flat_map(|sense| (0..self.pairwise.len()).map(move |candidate| (sense, candidate)));
        for ((sense, candidate), row) in choices.zip(scores.chunks_exact_mut(labels)) {
            parameters.add_labels(&self.pairwise(sense, candidate), row);
        }
        let senses =
            senses.map(|sense| parameters.sum(&Vec::from_iter(self.sense(sense)))).collect();
        Table { senses, candidates: self.pairwise.len(), labels, scores }
    }

    /// The sequence of labels with the sense in its place, as in `A0 buy.01 A1`. Since that is
    /// sparse, also the same for the numbered roles alone, and with the class or nothing for the
    /// sense.
    pub(crate) fn global(&self, labelling: &Labelling) -> [Feature; 4] {
        let Question { predicate, words, senses, .. } = self.question;
        let (mut all, mut core) = (0, 0);
        for (&word, &label) in words.iter().zip(&labelling.labels).filter(|(_, label)| **label > 0)
        {
            let item = 2 * label as u64 + u64::from(word < predicate.word);
            all = combine(all, item);
            core = if self.roles[label - 1].is_core() { combine(core, item) } else { core };
        }
        let name = senses[labelling.sense].name;
        [
            feature(3, [all, name]),
            feature(4, [core, name]),
            feature(5, [core, predicate.class]),
            feature(6, [core]),
        ]
    }

    /// The local and pair-wise features of `own`, less those that it shares with `other`.
    pub(crate) fn keys_apart_from(&self, own: &Labelling, other: &Labelling) -> Vec<Key> {
        let mut keys = Vec::new();
        if own.sense != other.sense {
            keys.extend(self.sense(own.sense).map(|feature| (feature, None)));
        }
        for (candidate, (&label, &rival)) in own.labels.iter().zip(&other.labels).enumerate() {
            let key = |&feature: &Feature| (feature, Some(label as u16));
            if label != rival {
                keys.extend(self.shared.iter().chain(self.local(candidate)).map(key));
            }
            if label != rival || own.sense != other.sense {
                keys.extend(self.pairwise(own.sense, candidate).iter().map(key));
            }
        }
        keys
    }

    fn local(&self, candidate: usize) -> &[Feature] {
        &self.local[self.bounds[candidate]..self.bounds[candidate + 1]]
    }

    fn pairwise(&self, sense: usize, candidate: usize) -> [Feature; PAIRWISE] {
        self.pairwise[candidate].map(|part| combine(part, self.question.senses[sense].name))
    }

    fn sense(&self, sense: usize) -> impl Iterator<Item = Feature> {
        let Sense { name, kind } = self.question.senses[sense];
        self.sense_cues.iter().map(move |&cue| combine(cue, name)).chain([kind])
    }
}
