//! Words of a language that is written with spaces. Wherever two atoms touch, a rule says whether
//! to cut between them, and a classifier overrules it where the treebank does.

use bisrl_core::{Normalizer, Profile, Sentence, Span};
use bisrl_maxent::{Feature, Weights, features};
use serde::{Deserialize, Serialize};

use super::atoms::{Atom, Kind, atoms};
use crate::TrainOptions;
use crate::learner::{Hyperparameters, Learner};
use crate::table::{Table, word_key};

const HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { rate: 0.3, damping: 1.0, dropout: 0.1, prune: 0.02 };
/// The score that the classifier has to outweigh to overrule a rule.
const TRUST: f32 = 3.0;

const ABBREVIATION: u32 = 1;
const NUMBER_ABBREVIATION: u32 = 2;
const BOUND_PREFIX: u32 = 4;
const ELIDED: u32 = 8;
/// The bits from here up give the length of the first of two fused words.
const FUSED_SHIFT: u32 = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Splitter {
    rules: Rules,
    weights: Weights,
}

/// The profile's lists, in a form that is quick to search.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Rules {
    words: Table,
    /// For each clitic, the letters before its apostrophe and the key of those after.
    clitics: Vec<(Vec<char>, u64)>,
}

/// What a rule says of the place before an atom.
#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    Cut,
    Join,
    Likely { cut: bool },
}

impl Splitter {
    pub(crate) fn train(
        profile: &Profile,
        treebank: &[Sentence],
        normalizer: &Normalizer,
        options: &TrainOptions,
    ) -> Self {
        let rules = Rules::new(profile);
        let mut examples = Vec::new();
        for sentence in treebank {
            let text: Vec<_> = sentence.text.chars().map(|c| normalizer.char(c)).collect();
            let (atoms, boundaries) = rules.boundaries(&text);
            for (at, boundary) in boundaries.into_iter().enumerate() {
                let place = atoms[at].span.start;
                let word = sentence.tokens.partition_point(|token| token.offset.end <= place);
                if let (Boundary::Likely { cut }, Some(word)) =
                    (boundary, sentence.tokens.get(word))
                {
                    examples.push((
                        context(&text, &atoms, at, cut),
                        cut,
                        word.offset.start >= place,
                    ));
                }
            }
        }
        let mut learner = Learner::new(1, HYPERPARAMETERS);
        for index in options.schedule(examples.len(), options.short_epochs()) {
            let (features, rule, cut) = &examples[index];
            learner.advance();
            let mut score = prior(*rule);
            learner.add(features, &mut score);
            let probability = 1.0 / (1.0 + bisrl_maxent::exp(-score[0]));
            learner.correct(features, &[probability], usize::from(!cut));
        }
        Self { rules, weights: learner.finish() }
    }

    pub(crate) fn words(&self, text: &[char]) -> Vec<Span> {
        let (atoms, boundaries) = self.rules.boundaries(text);
        let mut words: Vec<Span> = Vec::with_capacity(atoms.len());
        for (at, boundary) in boundaries.into_iter().enumerate() {
            let cut = match boundary {
                Boundary::Likely { cut } => {
                    let mut score = prior(cut);
                    self.weights.add_scores(&context(text, &atoms, at, cut), &mut score);
                    score[0] > 0.0
                }
                _ => boundary == Boundary::Cut,
            };
            match words.last_mut() {
                Some(word) if !cut => word.end = atoms[at].span.end,
                _ => words.push(atoms[at].span),
            }
        }
        words
    }
}

/// The log odds of a cut by the rule alone.
fn prior(rule: bool) -> [f32; 1] {
    [if rule { TRUST } else { -TRUST }]
}

/// The features of the place before atom `at`, which is not the first.
fn context(text: &[char], atoms: &[Atom], at: usize, rule: bool) -> [Feature; 10] {
    let shape = |at: usize| {
        atoms.get(at).map_or(0, |atom| match atom.kind {
            Kind::Mark => atom.key ^ u64::from(atom.glued),
            kind => {
                let upper = text[atom.span.start].is_uppercase();
                let length = atom.span.len().min(5) as u64;
                1 + (length << 5
                    | (kind as u64) << 2
                    | u64::from(upper) << 1
                    | u64::from(atom.glued))
            }
        })
    };
    let key = |at: usize| atoms.get(at).map_or(0, |atom| atom.key);
    let [k2, k1, k0, next] = [at.wrapping_sub(2), at - 1, at, at + 1].map(key);
    let [s3, s2, s1, s0, after, last] =
        [at.wrapping_sub(3), at.wrapping_sub(2), at - 1, at, at + 1, at + 2].map(shape);
    features![1;
        [rule, s1, s0], [rule, s2, s1, s0], [rule, s1, s0, after], [s3, s2, s1, s0],
        [s1, s0, after, last], [k1, k0], [k2, k1, s0], [s1, k0, next], [k1, k0, after],
        [k2, k1, k0],
    ]
}

impl Rules {
    fn new(profile: &Profile) -> Self {
        let mut words = std::collections::BTreeMap::<_, u32>::new();
        let mut mark = |word: &str, flag| *words.entry(word_key(word)).or_default() |= flag;
        profile.abbreviations().for_each(|word| mark(word, ABBREVIATION));
        profile.number_abbreviations().for_each(|word| mark(word, NUMBER_ABBREVIATION));
        profile.bound_prefixes().for_each(|word| mark(word, BOUND_PREFIX));
        profile.elided_words().for_each(|word| mark(word, ELIDED));
        for (first, second) in profile.fused_words() {
            mark(&format!("{first}{second}"), (first.chars().count() as u32) << FUSED_SHIFT);
        }
        let clitics = profile.clitics().filter_map(|clitic| clitic.split_once('\''));
        let clitics = clitics.map(|(before, after)| (before.chars().collect(), word_key(after)));
        Self { words: Table::new(words), clitics: clitics.collect() }
    }

    fn flags(&self, atom: &Atom) -> u32 {
        self.words.get(atom.key).unwrap_or(0)
    }

    /// The atoms, with clitics and fused words cut off, and a boundary for each.
    fn boundaries(&self, text: &[char]) -> (Vec<Atom>, Vec<Boundary>) {
        let whole = atoms(text, true);
        let mut atoms = Vec::with_capacity(whole.len() + 2);
        let mut boundaries = Vec::with_capacity(whole.len() + 2);
        let mut clitic = None;
        for (at, atom) in whole.iter().enumerate() {
            let boundary = match clitic {
                Some((host, 0)) if at == host + 1 => Boundary::Cut,
                Some((host, _)) if at <= host + 2 => Boundary::Join,
                _ => self.boundary(text, &whole, at),
            };
            let mut first = (self.flags(atom) >> FUSED_SHIFT) as usize;
            if let Some(letters) = self.clitic(text, &whole[at..]) {
                (first, clitic) = (atom.span.len() - letters, Some((at, letters)));
            }
            boundaries.push(boundary);
            if (1..atom.span.len()).contains(&first) {
                let Span { start, end } = atom.span;
                atoms.push(Atom::new(text, Span::new(start, start + first), atom.kind, atom.glued));
                atoms.push(Atom::new(text, Span::new(start + first, end), atom.kind, true));
                boundaries.push(Boundary::Cut);
            } else {
                atoms.push(*atom);
            }
        }
        (atoms, boundaries)
    }

    /// If the atoms start with a word and a clitic, how many of the first atom's letters belong to
    /// the clitic.
    fn clitic(&self, text: &[char], atoms: &[Atom]) -> Option<usize> {
        let [host, mark, tail, ..] = atoms else { return None };
        if text[mark.span.start] != '\'' || !mark.glued || !tail.glued {
            return None;
        }
        let host = text[host.span.range()].iter().rev().map(char::to_ascii_lowercase);
        let ends =
            |letters: &[char]| host.clone().take(letters.len()).eq(letters.iter().rev().copied());
        let found = self.clitics.iter().find(|(letters, key)| *key == tail.key && ends(letters));
        found.map(|(letters, _)| letters.len())
    }

    fn boundary(&self, text: &[char], atoms: &[Atom], at: usize) -> Boundary {
        let right = &atoms[at];
        let Some(left) = atoms[..at].last().filter(|_| right.glued) else { return Boundary::Cut };
        match (left.kind, right.kind) {
            (Kind::Whole, _) | (_, Kind::Whole) => Boundary::Cut,
            (Kind::Mark, Kind::Mark) => Boundary::Likely { cut: true },
            (_, Kind::Mark) if self.elides(text, atoms, at) => Boundary::Join,
            (Kind::Mark, _) if self.elides(text, atoms, at - 1) => Boundary::Cut,
            (_, Kind::Mark) if self.keeps_full_stop(text, atoms, at) => Boundary::Join,
            // No treebank has tags, so the classifier would take `end.</i>` for an abbreviation.
            (_, Kind::Mark) if atoms.get(at + 1).is_some_and(|next| next.kind == Kind::Whole) => {
                Boundary::Cut
            }
            (_, Kind::Mark) => Boundary::Likely { cut: !self.links(text, atoms, at) },
            (Kind::Mark, _) => Boundary::Likely { cut: !self.links(text, atoms, at - 1) },
            _ => Boundary::Likely { cut: false },
        }
    }

    /// Whether atom `at` is the apostrophe of an elided word, such as French `l'`.
    fn elides(&self, text: &[char], atoms: &[Atom], at: usize) -> bool {
        let Some([word, mark, next]) = atoms.get(at.wrapping_sub(1)..at + 2) else { return false };
        text[mark.span.start] == '\'' && mark.glued && next.glued && self.flags(word) & ELIDED != 0
    }

    /// Whether atom `at` is the full stop of an abbreviation or an initial, with more to follow.
    fn keeps_full_stop(&self, text: &[char], atoms: &[Atom], at: usize) -> bool {
        let (word, Some(next)) = (&atoms[at - 1], atoms.get(at + 1)) else { return false };
        if text[atoms[at].span.range()] != ['.'] || word.kind != Kind::Letters {
            return false;
        }
        let dotted = word.glued && at >= 2 && text[atoms[at - 2].span.range()] == ['.'];
        let letter = text[word.span.start];
        let initial = word.span.len() == 1 && (dotted || letter.is_uppercase() && letter != 'I');
        initial
            || self.flags(word) & ABBREVIATION != 0
            || self.flags(word) & NUMBER_ABBREVIATION != 0 && next.kind == Kind::Number
    }

    /// Whether mark `at` makes one word of the atoms on its two sides.
    fn links(&self, text: &[char], atoms: &[Atom], at: usize) -> bool {
        let Some([left, mark, right]) = atoms.get(at.wrapping_sub(1)..at + 2) else { return false };
        if !mark.glued || !right.glued || left.kind == Kind::Mark || right.kind == Kind::Mark {
            return false;
        }
        match text[mark.span.range()] {
            ['.'] => left.span.len() == 1 || !text[right.span.start].is_uppercase(),
            ['\'' | '&' | '_'] => true,
            [':' | '/'] => left.kind == Kind::Number && right.kind == Kind::Number,
            ['-'] => self.flags(left) & BOUND_PREFIX != 0,
            _ => false,
        }
    }
}
