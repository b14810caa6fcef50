//! Which roleset a predicate evokes.

use std::collections::BTreeMap;

use bisrl_core::{Rolesets, Sentence};
use bisrl_maxent::{Batch, Binary, Examples, Feature, combine, features, hash};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::examples::{Example, Instance};
use crate::optimisers::Hyperparameters;
use crate::tree::{Structure, Tree};
use crate::words::Words;

/// Chooses rolesets for predicates that another labeller has found, on a dependency tree.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SenseRanker {
    senses: Senses,
    rolesets: Rolesets,
}

impl SenseRanker {
    /// Learns from the frames of the examples that have a dependency tree, whatever their
    /// predicates' tags. It is `None` if they all have the unknown sense `XX`.
    ///
    /// # Errors
    /// If no such example has an argument, or one does not fit its words.
    pub fn train(examples: &[Example], rolesets: Rolesets) -> Result<Option<Self>, Error> {
        let senses = Senses::train(&Instance::all(examples, Structure::Dependencies)?, &rolesets)?;
        Ok((senses.ranker.is_some() || senses.usual != "XX").then_some(Self { senses, rolesets }))
    }

    /// The roleset of each of these words, with its [numbered roles](Rolesets::roles). A lemma that
    /// has none gets the sense `XX`, and a word outside the sentence an empty roleset.
    ///
    /// # Errors
    /// If the sentence has no dependency tree, or does not fit it.
    pub fn choose(
        &self,
        sentence: &Sentence,
        predicates: &[usize],
    ) -> Result<Vec<(String, &str)>, Error> {
        let words = Words::new(sentence);
        let tree = Tree::new(sentence, &words, Structure::Dependencies)?;
        let choose = |&at: &usize| match sentence.tokens.get(at) {
            None => Default::default(),
            Some(token) => match self.senses.entry(&self.rolesets, sentence, at) {
                entry if entry.rolesets.is_empty() => ([token.lemma_or_norm(), ".XX"].concat(), ""),
                entry => {
                    let roleset = self.senses.rank(&entry, &words, &tree, at);
                    let roles = self.rolesets.roles(entry.lemma, &roleset);
                    (roleset, roles)
                }
            },
        };
        Ok(predicates.iter().map(choose).collect())
    }
}

/// Ranks the rolesets that the frame files or the corpus give a lemma.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Senses {
    /// The rolesets that the corpus adds to the frame files'.
    seen: BTreeMap<String, Vec<String>>,
    /// The corpus's commonest sense, which an unknown lemma takes.
    usual: String,
    /// `None` where the corpus leaves no choice.
    ranker: Option<Binary>,
}

impl Senses {
    pub(crate) fn train(instances: &[Instance], rolesets: &Rolesets) -> Result<Self, Error> {
        let mut seen: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
        for sentence in instances.iter().map(|instance| instance.sentence) {
            for frame in &sentence.frames {
                *uses.entry(frame.sense()).or_default() += 1;
                let lemma = sentence.tokens[frame.predicate].lemma_or_norm();
                if rolesets.of(lemma).all(|known| known != frame.roleset) {
                    let list = seen.entry(lemma.to_owned()).or_default();
                    list.extend((!list.contains(&frame.roleset)).then(|| frame.roleset.clone()));
                }
            }
        }
        let usual = uses.iter().max_by_key(|&(_, count)| count).map_or("XX", |(sense, _)| sense);
        let mut senses = Self { seen, usual: usual.to_owned(), ranker: None };
        let mut examples = Examples::new(2);
        for instance in instances.iter().filter(|instance| instance.treebank.is_some()) {
            for frame in &instance.sentence.frames {
                let (Instance { words, tree, .. }, at) = (instance, frame.predicate);
                let entry = senses.entry(rolesets, instance.sentence, at);
                let (names, batch) = entry.choices(words, tree, at);
                for (name, features) in names.into_iter().zip(batch.items()) {
                    examples.push(features, usize::from(name == frame.roleset), instance.weight);
                }
            }
        }
        if uses.len() > 1 && !examples.is_empty() {
            senses.ranker = Some(Binary::train(
                &examples,
                &Hyperparameters::SENSES.options_for(examples.len()),
            )?);
        }
        Ok(senses)
    }

    pub(crate) fn choose(
        &self,
        rolesets: &Rolesets,
        sentence: &Sentence,
        words: &Words,
        tree: &Tree,
        at: usize,
    ) -> String {
        self.rank(&self.entry(rolesets, sentence, at), words, tree, at)
    }

    fn rank(&self, entry: &Entry, words: &Words, tree: &Tree, at: usize) -> String {
        let Some(ranker) = &self.ranker else { return self.default_roleset(entry.lemma) };
        let mut best = (f32::NEG_INFINITY, entry.rolesets.first().map(|&(name, _)| name));
        let (names, mut batch) = entry.choices(words, tree, at);
        for (name, score) in names.into_iter().zip(ranker.weights().score_batch(&mut batch)) {
            if score > best.0 {
                best = (score, Some(name));
            }
        }
        best.1.map_or_else(|| self.default_roleset(entry.lemma), str::to_owned)
    }

    /// A predicate's lemma. A wrong tag gives a wrong lemma, so where that has no roleset, the word
    /// is tried as a regular verb.
    fn entry<'a>(&'a self, rolesets: &'a Rolesets, sentence: &'a Sentence, at: usize) -> Entry<'a> {
        let (token, profile) = (&sentence.tokens[at], sentence.profile());
        let entry_of = |lemma| {
            let seen = self.seen.get(lemma).map_or(&[][..], Vec::as_slice);
            let added = seen.iter().map(|name| (name.as_str(), ""));
            Entry { lemma, rolesets: rolesets.with_roles(lemma).chain(added).collect(), seen }
        };
        let entry = entry_of(token.lemma_or_norm());
        if self.usual == "XX" || !entry.rolesets.is_empty() {
            return entry;
        }
        let lemmas = profile.regular_lemmas(&token.norm);
        let known =
            |lemma: &String| rolesets.lemmas_with(lemma).next().filter(|known| known == lemma);
        lemmas.iter().find_map(known).map_or(entry, entry_of)
    }

    fn default_roleset(&self, lemma: &str) -> String {
        [lemma, if self.usual.is_empty() { "" } else { "." }, &self.usual].concat()
    }
}

/// A lemma's rolesets.
struct Entry<'a> {
    lemma: &'a str,
    /// Each one's name and numbered roles.
    rolesets: Vec<(&'a str, &'a str)>,
    /// Those that only the corpus has.
    seen: &'a [String],
}

impl<'a> Entry<'a> {
    /// The rolesets that the word may have and their features, if the lemma has several.
    fn choices(&self, words: &Words, tree: &Tree, at: usize) -> (Vec<&'a str>, Batch) {
        if self.rolesets.len() < 2 {
            return Default::default();
        }
        let (context, general) = context(words, tree, at);
        let (mut names, mut batch) = (Vec::with_capacity(self.rolesets.len()), Batch::new());
        for &(name, roles) in &self.rolesets {
            let (own_lemma, sense) = name.rsplit_once('.').unwrap_or((name, ""));
            // How far after the verb the particle of a name like `give_up` stands, if at all.
            let particle = own_lemma
                .split_once('_')
                .map(|(_, rest)| hash(rest.split('_').next().unwrap_or(rest)));
            let found =
                particle.map(|particle| (1..6).find(|&by| words.near(at, by).form == particle));
            if found == Some(None) && self.seen.iter().all(|seen| seen != name) {
                continue;
            }
            let place = found.flatten().map_or(0, isize::unsigned_abs);
            let function = if place > 0 { tree.function(at + place) } else { 0 };
            let (roleset, sense, roles) = (hash(name), hash(sense), hash(roles));
            let same = own_lemma == self.lemma;
            names.push(name);
            batch.push_with(|out| {
            out.extend(features![201;
                [sense, same], [sense, same, words.at(at).upos], [place, function], [roleset, place, function],
            ]);
            out.extend(context.iter().map(|&feature| combine(feature, roleset)));
            out.extend(context[..general].iter().map(|&feature| combine(feature, roles)));
            });
        }
        (names, batch)
    }
}

/// A predicate's context, and how many of its first features say nothing of particular words.
fn context(words: &Words, tree: &Tree, at: usize) -> (Vec<Feature>, usize) {
    let clause = tree.clause(words, at);
    let complements = tree.complements(words, at);
    let [left, word, right, far_right] = [-1, 0, 1, 2].map(|by| words.near(at, by));
    let mut out = Vec::with_capacity(64);
    out.extend(features![221; [0], [word.tag], [tree.function(at)], [clause.subcat, clause.passive], [right.shape]]);
    for &(category, marker, _) in complements.iter().take(12) {
        out.extend(features![231; [category, marker]]);
    }
    let general = out.len();
    out.extend(features![241;
        [word.form], [left.form], [right.form], [right.form, far_right.form], [right.tag, far_right.tag],
        [clause.attachment, words.at(clause.governor).lemma], [clause.has_object, clause.passive],
    ]);
    for &(category, marker, content) in complements.iter().take(12) {
        let content = words.at(content);
        out.extend(features![261; [category, content.lemma], [category, content.cluster], [category, marker, content.upos]]);
    }
    (out, general)
}
