//! Words of a language that is written without spaces: a semi-Markov model, in which a word scores
//! by the places of its atoms in it and by what the lexicon says of it.

use std::ops::Range;

use bisrl_core::{Sentence, Span};
use bisrl_maxent::{Batch, Feature, Weights, combine, features};
use serde::{Deserialize, Serialize};

use super::atoms::{Atom, Kind, atoms};
use crate::TrainOptions;
use crate::learner::{Hyperparameters, Learner, Scorer};
use crate::lexicon::{Entry, Lexicon};
use crate::table::extend_key;

const HYPERPARAMETERS: Hyperparameters =
    Hyperparameters { rate: 0.1, damping: 1.0, dropout: 0.2, prune: 0.02 };
/// In training, what each wrong word gets on top of its score.
const MARGIN: f32 = 1.0;
/// The most atoms in a word.
const LONGEST: usize = 10;

const BEGIN: usize = 0;
const MIDDLE: usize = 1;
const END: usize = 2;
const SINGLE: usize = 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Segmenter {
    /// Scores the four places that an atom can have in its word.
    places: Weights,
    words: Weights,
}

impl Segmenter {
    pub(super) fn train(treebank: &[Sentence], lexicon: &Lexicon, options: &TrainOptions) -> Self {
        let examples: Vec<_> = treebank.iter().map(|gold| example(gold, lexicon)).collect();
        let (mut places, mut words) =
            (Learner::new(4, HYPERPARAMETERS), Learner::new(1, HYPERPARAMETERS));
        for index in options.schedule(examples.len(), options.short_epochs()) {
            let (lattice, gold) = &examples[index];
            places.advance();
            words.advance();
            let right = |word: &Range<usize>| gold[word.start] == *word;
            let found = lattice.best(&places, &words, |word| MARGIN * f32::from(!right(&word)));
            for word in found.iter().filter(|word| !right(word)) {
                words.update(&lattice.word_features(word), &[(0, -1.0)]);
                for at in word.clone() {
                    if gold[at].start == at {
                        words.update(&lattice.word_features(&gold[at]), &[(0, 1.0)]);
                    }
                    let (wanted, got) = (place(&gold[at], at), place(word, at));
                    if wanted != got {
                        places.update(&lattice.atom_features(at), &[(wanted, 1.0), (got, -1.0)]);
                    }
                }
            }
        }
        Self { places: places.finish(), words: words.finish() }
    }

    pub(super) fn words(&self, text: &[char], lexicon: &Lexicon) -> Vec<Span> {
        let atoms = atoms(text, false);
        let words = Lattice::new(text, &atoms, lexicon).best(&self.places, &self.words, |_| 0.0);
        words.iter().map(|word| atoms[word.start].span.hull(atoms[word.end - 1].span)).collect()
    }
}

/// A sentence's lattice, and for each atom the word that holds it.
fn example(sentence: &Sentence, lexicon: &Lexicon) -> (Lattice, Vec<Range<usize>>) {
    let (mut text, mut starts) = (Vec::new(), Vec::new());
    for token in &sentence.tokens {
        let latin = token.norm.starts_with(|c: char| c.is_ascii_alphanumeric());
        if latin && text.last().is_some_and(char::is_ascii_alphanumeric) {
            text.push(' ');
        }
        starts.push(text.len());
        text.extend(token.norm.chars());
    }
    let atoms = atoms(&text, false);
    let lattice = Lattice::new(&text, &atoms, lexicon);
    let mut gold = Vec::with_capacity(atoms.len());
    for end in 1..=atoms.len() {
        let start = gold.len();
        if end == atoms.len()
            || !lattice.cells[end].joinable
            || end - start == LONGEST
            || starts.binary_search(&atoms[end].span.start).is_ok()
        {
            gold.resize(end, start..end);
        }
    }
    (lattice, gold)
}

fn place(word: &Range<usize>, at: usize) -> usize {
    match (at == word.start, at + 1 == word.end) {
        (true, true) => SINGLE,
        (true, false) => BEGIN,
        (false, true) => END,
        (false, false) => MIDDLE,
    }
}

/// What is known of one atom.
#[derive(Clone, Default)]
struct Cell {
    key: u64,
    /// Its class as a word, or else its kind.
    class: u32,
    /// Whether it may continue a word.
    joinable: bool,
    /// The longest listed words that start with it, hold it, and end with it.
    longest: [Listed; 3],
    /// Where the known words that start with it lie in the lattice's `matches`.
    matches: Range<usize>,
}

#[derive(Clone, Copy, Default)]
struct Listed {
    length: u8,
    class: u32,
    frequency: u32,
}

/// A word of the lexicon in the text.
struct Match {
    length: usize,
    key: u64,
    entry: Entry,
    classes: [u32; 2],
}

struct Lattice {
    cells: Vec<Cell>,
    matches: Vec<Match>,
}

impl Lattice {
    fn new(text: &[char], atoms: &[Atom], lexicon: &Lexicon) -> Self {
        let alone = |atom: &Atom| atom.stands_alone(text);
        let cell = |(at, atom): (usize, &Atom)| Cell {
            key: match atom.kind {
                Kind::Ideograph | Kind::Mark => atom.key,
                kind => combine(kind as u64, atom.span.len().min(5) as u64),
            },
            class: 1 + atom.kind as u32,
            joinable: atom.glued && !alone(atom) && !alone(&atoms[at - 1]),
            ..Cell::default()
        };
        let cells = atoms.iter().enumerate().map(cell).collect();
        let mut lattice = Self { cells, matches: Vec::with_capacity(atoms.len() * 2) };
        let key_of = |span: Span| text[span.range()].iter().copied().fold(0, extend_key);
        lexicon.preload(atoms.iter().map(|atom| key_of(atom.span)));
        lexicon.preload(atoms.windows(2).map(|pair| key_of(pair[0].span.hull(pair[1].span))));
        for start in 0..atoms.len() {
            let (first, mut key) = (lattice.matches.len(), 0);
            for (atom, length) in atoms[start..].iter().zip(1..=LONGEST) {
                key = text[atom.span.range()].iter().copied().fold(key, extend_key);
                let entry = lexicon.get(key);
                if entry.is_word() {
                    lattice
                        .add(start, Match { length, key, entry, classes: lexicon.classes(entry) });
                }
                if !entry.is_prefix() {
                    break;
                }
            }
            lattice.cells[start].matches = first..lattice.matches.len();
        }
        lattice
    }

    fn add(&mut self, start: usize, word: Match) {
        let (class, frequency) = (word.classes[0], word.entry.frequency());
        let listed = Listed { length: word.length.min(5) as u8, class, frequency };
        let span = start..start + word.length;
        for at in span.clone().filter(|_| class != 0) {
            let cell = &mut self.cells[at];
            match cell.longest.get_mut(place(&span, at)) {
                Some(longest) if longest.length < listed.length => *longest = listed,
                Some(_) => {}
                None => cell.class = class,
            }
        }
        self.matches.push(word);
    }

    fn atom_features(&self, at: usize) -> [Feature; 21] {
        let edge = Cell::default();
        let [l2, l1, own, r1, r2] = [at.wrapping_sub(2), at.wrapping_sub(1), at, at + 1, at + 2]
            .map(|at| self.cells.get(at).unwrap_or(&edge));
        let [begin, middle, end] = own.longest;
        let (before, after) = (l1.longest[END], r1.longest[BEGIN]);
        features![1;
            [own.key], [l1.key], [r1.key], [l2.key], [r2.key],
            [l1.key, own.key], [own.key, r1.key], [l2.key, l1.key], [r1.key, r2.key],
            [l1.class, own.class, r1.class], [l1.class, own.key], [own.key, r1.class],
            [own.key == l1.key, own.key == r1.key, own.key == l2.key, own.key == r2.key],
            [begin.length, middle.length, end.length, before.length, after.length],
            [own.key, begin.length, end.length],
            [own.key, before.length, after.length],
            [r1.key, end.length, r1.longest[END].length],
            [begin.length, begin.class, end.length], [end.length, end.class, begin.length],
            [begin.frequency, end.frequency], [before.class, own.class, after.class],
        ]
    }

    fn known_features(&self, start: usize, word: &Match) -> [Feature; 7] {
        let (length, [first, last]) = (word.length.min(5) as u8, word.classes);
        let (initial, ending) = (&self.cells[start], &self.cells[start + word.length - 1]);
        features![101;
            [word.key], [length, word.entry.kind()], [length, last],
            [length, first == last, word.entry.frequency()], [length, first, ending.key],
            [length, first != 0, initial.key], [length, first != 0, ending.key],
        ]
    }

    /// The features of any run of atoms as a word.
    fn word_features(&self, word: &Range<usize>) -> Vec<Feature> {
        let mut features = vec![length_feature(word.len())];
        let matches = &self.matches[self.cells[word.start].matches.clone()];
        if let Some(known) = matches.iter().find(|known| known.length == word.len()) {
            features.extend(&self.known_features(word.start, known)[..known.feature_count()]);
        }
        features
    }

    /// The best segmentation, in atoms: `best[j] = max over i of best[i] + score(i..j)`.
    fn best(
        &self,
        places: &impl Scorer,
        words: &impl Scorer,
        bonus: impl Fn(Range<usize>) -> f32,
    ) -> Vec<Range<usize>> {
        let (size, mut batch) = (self.cells.len(), Batch::new());
        (0..size).for_each(|at| batch.push(&self.atom_features(at)));
        let scores = places.score(&mut batch);
        let scores = scores.as_chunks::<4>().0;
        (1..=LONGEST).for_each(|length| batch.push(&[length_feature(length)]));
        for (start, cell) in self.cells.iter().enumerate() {
            for known in &self.matches[cell.matches.clone()] {
                batch.push(&self.known_features(start, known)[..known.feature_count()]);
            }
        }
        let word_scores = words.score(&mut batch);
        let (by_length, of_matches) = word_scores.split_at(LONGEST);

        let mut best = vec![(f64::NEG_INFINITY, 1); size + 1];
        best[0].0 = 0.0;
        for start in 0..size {
            let mut own: [f32; LONGEST] = std::array::from_fn(|n| by_length[n]);
            for known in self.cells[start].matches.clone() {
                own[self.matches[known].length - 1] += of_matches[known];
            }
            let mut inside = 0.0;
            for (last, own) in (start..size).zip(own) {
                if last > start && !self.cells[last].joinable {
                    break;
                }
                let (closing, going) = if last == start { (SINGLE, BEGIN) } else { (END, MIDDLE) };
                let word = inside + scores[last][closing] + own + bonus(start..last + 1);
                let total = best[start].0 + f64::from(word);
                if total > best[last + 1].0 {
                    best[last + 1] = (total, last + 1 - start);
                }
                inside += scores[last][going];
            }
        }
        let ending = |end: usize| (end > 0).then(|| end - best[end].1..end);
        let mut found: Vec<_> =
            std::iter::successors(ending(size), |word| ending(word.start)).collect();
        found.reverse();
        found
    }
}

impl Match {
    /// A word that only the treebank knows has its identity alone. Every training word is known,
    /// so anything more would teach the model that unknown words do not occur.
    fn feature_count(&self) -> usize {
        if self.entry.kind() == 0 { 1 } else { 7 }
    }
}

fn length_feature(length: usize) -> Feature {
    bisrl_maxent::feature(200, [length as u64])
}
