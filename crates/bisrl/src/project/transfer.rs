//! Finds the target's words for each of the source's predicates and arguments.

use bisrl_core::{Argument, ArgumentLink, Frame, Link, PredicateKind, Sentence, Span, Token};
use bisrl_word_align::SoftLink;

use super::{Filters, Outcome};

/// How much the link of a function word counts, against 1 for two content words.
const FUNCTION: f32 = 0.4;
/// Added to the weight of two spans' links, so that faint links alone give little confidence.
const DOUBT: f32 = 0.1;
/// The factors on the confidence of a phrase that depends on one of the predicate's ancestors, or
/// is one; and of a phrase that stands anywhere else but under the predicate.
const ABOVE: f32 = 0.85;
const ELSEWHERE: f32 = 0.5;

pub(super) struct Transfer<'a> {
    source: &'a Sentence,
    target: &'a Sentence,
    links: &'a [SoftLink],
    filters: Filters,
    /// The weight of the links of the target's words before each word, then of all.
    totals: Vec<f32>,
}

fn size(token: &Token) -> f32 {
    match token.upos.as_str() {
        _ if !token.norm.contains(char::is_alphanumeric) => 0.0,
        "ADP" | "DET" | "PART" | "AUX" | "CCONJ" | "SCONJ" => FUNCTION,
        _ => 1.0,
    }
}

/// Whether completeness counts it. Pieces and relative pronouns follow each language's own grammar.
fn is_counted(argument: &Argument) -> bool {
    argument.role.base() == argument.role.as_str()
}

impl<'a> Transfer<'a> {
    pub(super) fn new(
        source: &'a Sentence,
        target: &'a Sentence,
        links: &'a [SoftLink],
        filters: Filters,
    ) -> Self {
        let mut transfer = Self { source, target, links, filters, totals: Vec::new() };
        transfer.totals = transfer.running_weights(Span::new(0, source.len()));
        transfer
    }

    /// The same as `totals`, for the links from some words of the source.
    fn running_weights(&self, from: Span) -> Vec<f32> {
        let mut sums = vec![0.0; self.target.len() + 1];
        for link in self.links_of(from) {
            let size =
                size(&self.source.tokens[link.source]).min(size(&self.target.tokens[link.target]));
            sums[link.target + 1] += link.posterior * size;
        }
        (1..sums.len()).for_each(|word| sums[word] += sums[word - 1]);
        sums
    }

    fn links_of(&self, words: Span) -> &[SoftLink] {
        let [start, end] = [words.start, words.end]
            .map(|word| self.links.partition_point(|link| link.source < word));
        &self.links[start..end]
    }

    /// The target's frames, their links from the source's, and each source frame's outcome.
    pub(super) fn frames(&self) -> (Vec<Frame>, Vec<Link>, Vec<Outcome>) {
        let mut outcomes = vec![Outcome::Taken; self.source.frames.len()];
        let mut linked = Vec::new();
        for (at, frame) in self.source.frames.iter().enumerate() {
            match self.predicate(frame) {
                Ok(link) => linked.push((at, link)),
                Err(outcome) => outcomes[at] = outcome,
            }
        }
        linked.sort_by(|a, b| {
            a.1.target.cmp(&b.1.target).then(b.1.posterior.total_cmp(&a.1.posterior))
        });
        let (mut frames, mut links) = (Vec::<Frame>::new(), Vec::new());
        for (at, word) in linked {
            if frames.last().is_some_and(|last| last.predicate == word.target) {
                continue;
            }
            let own = &self.source.frames[at];
            let (places, arguments): (Vec<_>, Vec<_>) =
                self.arguments(own, word.target).into_iter().unzip();
            let wanted = own.arguments.iter().filter(|argument| is_counted(argument)).count();
            let carried = arguments.iter().filter(|argument| is_counted(argument)).count();
            if (carried as f32) < self.filters.completeness * wanted as f32 {
                outcomes[at] = Outcome::Incomplete;
                continue;
            }
            outcomes[at] = if carried == wanted { Outcome::Whole } else { Outcome::Partial };
            let link = |(to, from): (usize, usize)| {
                let mut link = ArgumentLink::new(
                    from,
                    to,
                    arguments[to].probability / own.arguments[from].probability.max(1e-6),
                    true,
                );
                link.similarity = link.overlap;
                link
            };
            let mut pairs: Vec<_> = places.into_iter().enumerate().map(link).collect();
            pairs.sort_by_key(|pair| pair.source);
            let mut link = Link::new(at, frames.len(), false, pairs);
            link.similarity = word.posterior;
            links.push(link);
            frames.push(Frame::new(word.target, &own.roleset, arguments));
        }
        links.sort_by_key(|link| link.source);
        (frames, links, outcomes)
    }

    /// The surest link from a predicate to a word that can be one: a verb, or one of its own kind.
    fn predicate(&self, frame: &Frame) -> Result<SoftLink, Outcome> {
        let kind = self.source.predicate_kind(frame.predicate);
        let fits = |word: usize| {
            let token = &self.target.tokens[word];
            token.tag().is_empty() && size(token) > 0.0
                || self.target.is_verbal(word)
                || kind != PredicateKind::Verb && self.target.predicate_kind(word) == kind
        };
        let links = self.links_of(Span::word(frame.predicate)).iter();
        let mut sure = links.filter(|link| link.posterior >= self.filters.confidence).peekable();
        sure.peek().ok_or(Outcome::Unlinked)?;
        let best = sure
            .filter(|link| fits(link.target))
            .max_by(|a, b| a.posterior.total_cmp(&b.posterior));
        best.copied().ok_or(Outcome::NoPredicate)
    }

    /// The copies of a frame's arguments, from left to right, each with its place in the frame.
    /// Where two overlap, the surer one stays.
    fn arguments(&self, frame: &Frame, predicate: usize) -> Vec<(usize, Argument)> {
        let phrases = self.phrases(predicate);
        let copy = |(at, own): (usize, &Argument)| {
            let inside = self.running_weights(own.span);
            let weight = |sums: &[f32], span: Span| sums[span.end] - sums[span.start];
            let overlap = |span| {
                2.0 * weight(&inside, span)
                    / (inside[self.target.len()] + weight(&self.totals, span) + DOUBT)
            };
            let (span, head, confidence) = match &phrases {
                Some(phrases) => {
                    let rated = phrases
                        .iter()
                        .map(|&(span, head, factor)| (span, head, factor * overlap(span)));
                    rated.max_by(|a, b| a.2.total_cmp(&b.2))?
                }
                None => self
                    .best_run(&inside, predicate)
                    .map(|span| (span, self.target.head_of(span), overlap(span)))?,
            };
            let mut copy = Argument::new(own.role.clone(), span, head);
            (copy.meaning, copy.probability, copy.projected) =
                (own.meaning.clone(), own.probability * confidence, true);
            (confidence > 0.0 && copy.probability >= self.filters.confidence).then_some((at, copy))
        };
        let whole =
            frame.arguments.iter().enumerate().filter(|(_, own)| own.role.continues().is_none());
        let mut copies: Vec<_> = whole.filter_map(copy).collect();
        copies.sort_by(|a, b| b.1.probability.total_cmp(&a.1.probability));
        let mut kept: Vec<(usize, Argument)> = Vec::new();
        for copy in copies {
            if kept.iter().all(|other| !other.1.span.overlaps(copy.1.span)) {
                kept.push(copy);
            }
        }
        kept.sort_by_key(|(_, argument)| argument.span);
        kept
    }

    /// The phrases of the target's tree, if it has one, each with its head and the factor for its place.
    fn phrases(&self, predicate: usize) -> Option<Vec<(Span, usize, f32)>> {
        let Sentence { dependencies, constituents, .. } = self.target;
        let factor = |head: usize| {
            let Some(tree) = dependencies else { return 1.0 };
            // A copula's arguments are its complement and that word's dependents.
            let anchor = tree
                .head(predicate)
                .filter(|_| tree.relation(predicate) == "cop")
                .unwrap_or(predicate);
            let is_above = |word: usize| tree.ancestors(anchor).any(|above| above == word);
            match tree.head(head) {
                parent if head == anchor || parent == Some(anchor) => 1.0,
                parent if is_above(head) || parent.is_some_and(is_above) => ABOVE,
                _ => ELSEWHERE,
            }
        };
        let phrases = || {
            self.target
                .phrases(predicate)
                .into_iter()
                .map(|(span, head)| (span, head, factor(head)))
                .collect()
        };
        (dependencies.is_some() || constituents.is_some()).then(phrases)
    }

    /// The run of words, on one side of the predicate, in which an argument's links most outweigh
    /// all others.
    fn best_run(&self, inside: &[f32], predicate: usize) -> Option<Span> {
        let (mut best, mut start, mut sum) = ((None, 0.0), 0, 0.0);
        for word in 0..self.target.len() {
            let [own, all] = [inside, &self.totals].map(|sums| sums[word + 1] - sums[word]);
            sum += own - (all - own);
            if word == predicate || sum <= 1e-3 {
                (start, sum) = (word + 1, 0.0);
            } else if sum > best.1 + 1e-3 {
                best = (Some(Span::new(start, word + 1)), sum);
            }
        }
        best.0
    }
}

#[cfg(test)]
mod tests {
    use bisrl_core::DependencyTree;

    use super::*;

    /// "Ana sold ripe pears", and a translation with the verb last and a particle after each noun.
    fn transfer(
        links: &[(usize, usize, f32)],
        tree: bool,
        filters: Filters,
    ) -> (Vec<String>, Outcome) {
        let mut source = Sentence::from_tokens("en", ["Ana", "sold", "ripe", "pears"]);
        let arguments =
            vec![Argument::new("A0", Span::word(0), 0), Argument::new("A1", Span::new(2, 4), 3)];
        source.frames.push(Frame::new(1, "sell.01", arguments));
        let mut target = Sentence::from_tokens("xx", ["ana", "ga", "riip", "peer", "wo", "verko"]);
        if tree {
            let tags = ["PROPN", "ADP", "ADJ", "NOUN", "ADP", "VERB"];
            target.tokens.iter_mut().zip(tags).for_each(|(token, tag)| token.upos = tag.into());
            let heads = vec![Some(5), Some(0), Some(3), Some(5), Some(3), None];
            target.dependencies = DependencyTree::new(heads, vec!["dep".to_owned(); 6]).ok();
        }
        let links: Vec<_> =
            links.iter().map(|&(from, to, p)| SoftLink::new(from, to, p, 0.0)).collect();
        let (frames, _, outcomes) = Transfer::new(&source, &target, &links, filters).frames();
        let arguments = frames.iter().flat_map(|frame| &frame.arguments);
        (arguments.map(|a| format!("{} {}", a.role, target.text_of(a.span))).collect(), outcomes[0])
    }

    const LINKS: [(usize, usize, f32); 4] = [(0, 0, 1.0), (1, 5, 1.0), (2, 2, 1.0), (3, 3, 1.0)];

    #[test]
    fn spans_are_the_linked_words_or_the_phrases_around_them() {
        let found = |tree| transfer(&LINKS, tree, Filters::default()).0;
        assert_eq!(found(false), ["A0 ana", "A1 riip peer"]);
        assert_eq!(found(true), ["A0 ana ga", "A1 riip peer wo"]);
    }

    #[test]
    fn each_filter_gives_its_reason() {
        let outcome = |links: &[_], completeness| {
            transfer(links, true, Filters { confidence: 0.5, completeness }).1
        };
        assert_eq!(outcome(&LINKS, 1.0), Outcome::Whole);
        assert_eq!(
            [outcome(&LINKS[1..], 0.5), outcome(&LINKS[1..], 0.6)],
            [Outcome::Partial, Outcome::Incomplete]
        );
        assert_eq!(outcome(&[(1, 5, 0.4)], 0.0), Outcome::Unlinked);
        assert_eq!(outcome(&[(1, 3, 0.9)], 0.0), Outcome::NoPredicate);
    }
}
