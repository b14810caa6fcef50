use std::collections::BTreeMap;
use std::fmt;

use bisrl_core::{GoldLink, Pair, Sentence};

use crate::places::Placed;
use crate::roles::{self, Roles};
use crate::{Comparison, Tally, paired_bootstrap, shared_tasks, syntax};

/// Why two things cannot be compared.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// They have different numbers of sentences.
    #[error("{found} records, but {wanted} to compare them with")]
    Length {
        /// The number given.
        found: usize,
        /// The number that they are compared with.
        wanted: usize,
    },
    /// A gold link names a word that its sentence lacks.
    #[error("a link of sentence {id} is out of range")]
    Link {
        /// The pair's name.
        id: String,
    },
    /// The two are of different sentences.
    #[error("{count} of {all} sentences have another text, the first being {id}")]
    OtherText {
        /// How many differ.
        count: usize,
        /// How many there are.
        all: usize,
        /// The name of the first that differs.
        id: String,
    },
    /// The gold links do not name the gold pairs, or not their predicates.
    #[error("the links are those of other sentences")]
    OtherLinks,
    /// The output or the gold annotation, as named, has no predicate at all.
    #[error("the {0} has no roles to compare")]
    NoRoles(&'static str),
}

/// Which measures a [`Report`] has beyond the main ones.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metrics {
    /// `identification` (spans without their roles), `senses`, `conll2005` and `conll2009`.
    pub extra: bool,
    /// `role.A0` and so on: `span` for each role.
    pub roles: bool,
    /// `words`, `upos`, `xpos`, `lemma`, `uas` and `las`.
    pub syntax: bool,
}

impl Metrics {
    /// Every measure.
    pub const ALL: Self = Self { extra: true, roles: true, syntax: true };
}

/// Tallies by measure and sentence.
///
/// Gold predicates are those on verbs and copulas. A side's measures are named like
/// `source.span` and `target.head`.
///
/// | Measure | Counts |
/// |-|-|
/// | `span`, `head` | Arguments by predicate, role, and span or head. Frames on other words are skipped |
/// | `strict` | `span`, with frames on other words counted as wrong |
/// | `predicates` | Predicates |
/// | `paired` | `span` over the predicates that have a gold link |
/// | `links`, of no side | Pairs of corresponding arguments |
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    metrics: Metrics,
    sentences: usize,
    tallies: BTreeMap<String, Vec<Tally>>,
    mismatches: Vec<String>,
}

/// Scores pairs against their gold annotation on the main measures. `links` holds the gold links
/// by the pairs' names.
///
/// # Errors
/// See [`Report::add_all`].
pub fn score(
    found: &[Pair],
    gold: &[Pair],
    links: Option<&BTreeMap<String, Vec<GoldLink>>>,
) -> Result<Report, Error> {
    Report::default().add_all(found, gold, links)
}

impl Report {
    /// A report of no sentences yet.
    pub fn new(metrics: Metrics) -> Self {
        Self { metrics, ..Self::default() }
    }

    /// Scores many pairs. `links` holds the gold links by the pairs' names.
    ///
    /// # Errors
    /// The lists differ in length, or a link does not fit its pair.
    pub fn add_all(
        mut self,
        found: &[Pair],
        gold: &[Pair],
        links: Option<&BTreeMap<String, Vec<GoldLink>>>,
    ) -> Result<Self, Error> {
        if found.len() != gold.len() {
            return Err(Error::Length { found: found.len(), wanted: gold.len() });
        }
        for (found, gold) in found.iter().zip(gold) {
            let links = links.map(|links| links.get(&gold.id).map_or(&[][..], Vec::as_slice));
            if !links.unwrap_or_default().iter().all(|link| fits(link, gold)) {
                return Err(Error::Link { id: gold.id.clone() });
            }
            self.add(found, gold, links);
        }
        Ok(self)
    }

    /// Scores one more pair. For one that could not be labelled, pass `Pair::default()`.
    pub fn add(&mut self, found: &Pair, gold: &Pair, links: Option<&[GoldLink]>) {
        self.sentences += 1;
        let absent = Sentence::default();
        let targets = [found, gold].map(|pair| pair.target.as_ref().unwrap_or(&absent));
        let placed = [[&found.source, &gold.source], targets].map(Placed::both);
        let differs = |[found, gold]: &[Placed; 2]| {
            found.size().min(gold.size()) > 0 && found.size() != gold.size()
        };
        self.mismatches.extend(placed.iter().any(differs).then(|| gold.id.clone()));
        let roles = placed.each_ref().map(|[found, gold]| Roles::new(found, gold));
        for (side, name) in ["source", "target"].iter().enumerate().take(gold.sides().count()) {
            let ([found, gold], roles) = (&placed[side], &roles[side]);
            let mut tallies = roles.main().to_vec();
            if let Some(links) = links {
                let predicates = links.iter().map(|link| [link.source, link.target][side]);
                tallies.push(("paired", roles.paired(predicates)));
            }
            if self.metrics.extra {
                tallies.extend([
                    ("identification", roles.identification()),
                    ("senses", roles.senses()),
                    ("conll2005", shared_tasks::conll2005(found, gold)),
                    ("conll2009", shared_tasks::conll2009(found, gold)),
                ]);
            }
            if self.metrics.syntax {
                tallies.extend(syntax::tallies(found, gold));
            }
            for (measure, tally) in tallies {
                self.record(format!("{name}.{measure}"), tally);
            }
            for (role, tally) in if self.metrics.roles { roles.per_role() } else { Vec::new() } {
                self.record(format!("{name}.role.{role}"), tally);
            }
        }
        if let Some(links) = links {
            self.record("links".to_owned(), roles::links(&roles, &found.links, links));
        }
        self.tallies.values_mut().for_each(|list| list.resize(self.sentences, Tally::default()));
    }

    fn record(&mut self, measure: String, tally: Tally) {
        let tallies = self.tallies.entry(measure).or_default();
        tallies.resize(self.sentences - 1, Tally::default());
        tallies.push(tally);
    }

    /// The names of the gold pairs whose text has another length than what was found for them.
    /// They suggest files that are out of step.
    pub fn mismatches(&self) -> &[String] {
        &self.mismatches
    }

    /// The names of the measures, sorted.
    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.tallies.keys().map(String::as_str)
    }

    /// A measure's tally for each sentence; empty for an unknown measure.
    pub fn sentences(&self, measure: &str) -> &[Tally] {
        self.tallies.get(measure).map_or(&[], Vec::as_slice)
    }

    /// A measure's tally over all sentences.
    pub fn total(&self, measure: &str) -> Tally {
        self.sentences(measure).iter().copied().sum()
    }

    /// A measure's F1 over all sentences, as a percentage.
    pub fn f1(&self, measure: &str) -> f64 {
        self.total(measure).f1()
    }

    /// Tests by [`paired_bootstrap`] whether this beats a baseline on the mean of some measures.
    ///
    /// # Errors
    /// The two have different numbers of sentences, or only one has a measure.
    pub fn compare(&self, baseline: &Self, measures: &[&str]) -> Result<Comparison, Error> {
        let lists = measures.iter().map(|name| (self.sentences(name), baseline.sentences(name)));
        paired_bootstrap(&lists.collect::<Vec<_>>())
    }
}

fn fits(link: &GoldLink, pair: &Pair) -> bool {
    let (source, target) = (pair.source.len(), pair.target.as_ref().map_or(0, Sentence::len));
    let inside =
        link.arguments.iter().all(|(left, right)| left.end <= source && right.end <= target);
    inside && link.source < source && link.target < target
}

/// A table with a row per measure.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.measures().map(str::len).max().unwrap_or(0).max(7);
        writeln!(f, "{:width$} {:>7} {:>7} {:>7} {:>7}", "measure", "p", "r", "f1", "n")?;
        for measure in self.measures() {
            let tally = self.total(measure);
            let (p, r, f1, n) = (tally.precision(), tally.recall(), tally.f1(), tally.wanted);
            writeln!(f, "{measure:width$} {p:7.2} {r:7.2} {f1:7.2} {n:7}")?;
        }
        Ok(())
    }
}
