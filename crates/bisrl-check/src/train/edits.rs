//! The changes to one Chinese or English sentence that make each kind of error.

use std::collections::BTreeMap;

use bisrl_core::{FindingKind, Sentence, Span, Token};
use fastrand::Rng;

use crate::Comparison;
use crate::quantities::quantities;
use crate::words::{Class, vector};

/// The words of the sound pairs, by language and tag, to draw substitutes from.
pub(super) type Vocabulary<'a> = BTreeMap<(&'a str, &'a str, &'a str), Vec<&'a Token>>;

/// Each person as subject, as object and as possessor.
const PRONOUNS: [[&str; 3]; 12] = [
    ["I", "me", "my"],
    ["you", "you", "your"],
    ["he", "him", "his"],
    ["she", "her", "her"],
    ["we", "us", "our"],
    ["they", "them", "their"],
    ["我"; 3],
    ["你"; 3],
    ["他"; 3],
    ["她"; 3],
    ["我们"; 3],
    ["他们"; 3],
];
/// Words that may stand for one another as numbers.
const SERIES: [&str; 5] = [
    "two three four five six seven eight nine ten twelve twenty thirty fifty",
    "first second third fourth fifth",
    "January February March April June July August September October November December",
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "两 三 四 五 六 七 八 九",
];
/// A nearer word, or a nearer name, may be a synonym.
const SYNONYM: [f32; 2] = [0.6, 0.75];
/// A commoner word than this, in bits, adds too little to be an error.
const TELLING: f32 = 12.0;

/// Some words, and the text that takes their place.
pub(super) struct Edit {
    pub(super) words: Span,
    pub(super) text: String,
}

fn replace(word: usize, text: impl Into<String>) -> Edit {
    Edit { words: Span::word(word), text: text.into() }
}

pub(super) struct Editor<'a> {
    pub(super) pair: &'a Comparison<'a>,
    pub(super) side: usize,
    pub(super) vocabulary: &'a Vocabulary<'a>,
    pub(super) random: &'a mut Rng,
}

impl<'a> Editor<'a> {
    /// `None` if the sentence has no place for this kind of error.
    pub(super) fn edits(&mut self, kind: FindingKind) -> Option<Vec<Edit>> {
        let edit = match kind {
            FindingKind::Swap => return self.swap(),
            FindingKind::Negation => return self.affirm().or_else(|| Some(vec![self.negate()?])),
            FindingKind::Number => self.change_number(),
            FindingKind::Name => self.substitute(|class| class == Class::Name),
            FindingKind::Mistranslation => self
                .substitute(|class| matches!(class, Class::Noun | Class::Verb | Class::Adjective)),
            FindingKind::Addition if self.side == 1 => self.insert(),
            _ => self.delete(),
        };
        Some(vec![edit?])
    }

    fn sentence(&self) -> &'a Sentence {
        self.pair.sentences[self.side]
    }

    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty())
            .then(|| items.swap_remove(self.random.u32(..items.len() as u32) as usize))
    }

    /// The words of some classes that the other side surely translates.
    fn translated(&self, wanted: impl Fn(Class) -> bool) -> Vec<usize> {
        let words = self.pair.words[self.side].iter().enumerate();
        words
            .filter(|(_, w)| wanted(w.class) && w.matched.likeness() > 0.4)
            .map(|(at, _)| at)
            .collect()
    }

    /// Drops an argument, a clause or a modifier.
    fn delete(&mut self) -> Option<Edit> {
        let (sentence, content) =
            (self.sentence(), self.translated(|c| c.is_content() && c != Class::Pronoun));
        let tree = sentence.dependencies.as_ref()?;
        let arguments = sentence.frames.iter().flat_map(|frame| &frame.arguments);
        let mut spans: Vec<_> = arguments.filter(|a| !a.role.is_core()).map(|a| a.span).collect();
        let optional = [
            "obl",
            "advcl",
            "acl",
            "conj",
            "nmod",
            "appos",
            "parataxis",
            "amod",
            "obj",
            "compound",
        ];
        let heads = (0..tree.len()).filter(|&word| optional.contains(&tree.base_relation(word)));
        spans.extend(heads.map(|word| tree.extent(word)));
        let inside = |span: Span| content.iter().filter(|&&word| span.contains(word)).count();
        let least = self.pick([1, 1, 1, 2])?;
        spans.retain(|&span| {
            (least..content.len()).contains(&inside(span))
                && 5 * span.len() <= 3 * sentence.len()
                && !span.range().any(|word| sentence.negates(word))
        });
        let mut words = self.pick(spans)?;
        let is_mark = |at: usize| sentence.tokens.get(at).is_none_or(Token::is_punctuation);
        if is_mark(words.start.wrapping_sub(1))
            && words.end + 1 < sentence.len()
            && is_mark(words.end)
        {
            words.end += 1;
        }
        Some(Edit { words, text: String::new() })
    }

    /// Puts any adjective before a noun, or any adverb before a verb.
    fn insert(&mut self) -> Option<Edit> {
        let sentence = self.sentence();
        let at = self.pick(self.translated(|class| matches!(class, Class::Noun | Class::Verb)))?;
        let (upos, xpos) =
            if sentence.tokens[at].upos == "VERB" { ("ADV", "RB") } else { ("ADJ", "JJ") };
        let pool = self.vocabulary.get(&(&*sentence.lang, upos, xpos))?;
        let new = pool[self.random.u32(..pool.len() as u32) as usize];
        let says_much = vector(new).is_some_and(|vector| vector.bits > TELLING);
        (says_much && at > 0)
            .then(|| Edit { words: Span::new(at, at), text: format!("{} ", new.form) })
    }

    /// Puts another word of the same tag in a word's place: any, or one of a near meaning.
    fn substitute(&mut self, wanted: impl Fn(Class) -> bool) -> Option<Edit> {
        let (sentence, words) = (self.sentence(), &self.pair.words[self.side]);
        let is_name = wanted(Class::Name);
        let mut places = self.translated(wanted);
        places.retain(|&at| {
            let agrees = |partner: usize| {
                is_name == (self.pair.words[1 - self.side][partner].class == Class::Name)
            };
            (self.side == 1 || words[at].partner.is_some_and(agrees)) && words[at].rarity > 0.42
        });
        let at = self.pick(places)?;
        let old = &sentence.tokens[at];
        let pool = self.vocabulary.get(&(&*sentence.lang, &*old.upos, &*old.xpos))?;
        let (own, draws) = (vector(old), self.pick([1, 10, 60, 300])?);
        let drawn = (0..draws).map(|_| pool[self.random.u32(..pool.len() as u32) as usize]);
        let nearness =
            |new: &Token| own.as_ref().zip(vector(new)).map_or(0.0, |(a, b)| a.cosine(&b));
        let absent =
            |new: &&Token| sentence.tokens.iter().all(|t| t.lemma_or_norm() != new.lemma_or_norm());
        let rated = drawn
            .filter(absent)
            .map(|new| (new, nearness(new)))
            .filter(|new| new.1 < SYNONYM[usize::from(is_name)]);
        Some(replace(at, &rated.max_by(|a, b| a.1.total_cmp(&b.1))?.0.form))
    }

    fn change_number(&mut self) -> Option<Edit> {
        let facing = quantities(self.pair.sentences[1 - self.side]);
        let shared =
            quantities(self.sentence()).into_iter().filter(|a| facing.iter().any(|b| a.equals(b)));
        let at = self.pick(shared)?.span.start;
        let mut text = self.sentence().tokens[at].norm.clone();
        let digits: Vec<_> =
            text.match_indices(|c: char| c.is_ascii_digit()).map(|found| found.0).collect();
        match self.pick(digits) {
            Some(place) if self.random.f32() < 0.1 => text.insert(place + 1, '0'),
            Some(place) => text.replace_range(place..=place, &self.random.u32(1..10).to_string()),
            None => {
                let find = |series: &'static str| {
                    Some((series, series.split(' ').find(|n| text.contains(n))?))
                };
                let (series, old) = SERIES.into_iter().find_map(find)?;
                text = text.replacen(old, self.pick(series.split(' '))?, 1);
            }
        }
        Some(replace(at, text))
    }

    /// Drops a negation that both sides have.
    fn affirm(&mut self) -> Option<Vec<Edit>> {
        let (sentence, other) = (self.sentence(), self.pair.sentences[1 - self.side]);
        (0..other.len()).find(|&word| other.negates(word))?;
        let at = self.pick((0..sentence.len()).filter(|&word| sentence.negates(word)))?;
        let (word, before) = (sentence.tokens[at].norm.to_lowercase(), at.saturating_sub(1));
        Some(match (word.as_str(), sentence.tokens[before].norm.as_str()) {
            ("n't", "ca") => vec![replace(before, "can"), replace(at, "")],
            ("n't", "wo") => vec![replace(before, "will"), replace(at, "")],
            ("not" | "n't" | "never", _) => vec![replace(at, "")],
            ("no", _) => vec![replace(at, "some")],
            ("nothing" | "nobody", _) => vec![replace(at, word.replacen("no", "some", 1))],
            ("没有", _) if sentence.tokens[at].upos != "VERB" => vec![replace(at, "")],
            ("无法", _) => vec![replace(at, "能")],
            _ if word.contains(['不', '没', '未']) => {
                vec![replace(at, word.replacen(['不', '没', '未'], "", 1))]
            }
            _ => return None,
        })
    }

    fn negate(&mut self) -> Option<Edit> {
        let (sentence, pair, side) = (self.sentence(), self.pair, self.side);
        let frame =
            self.pick(sentence.frames.iter().filter(|frame| !sentence.is_negated(frame)))?;
        let is_auxiliary =
            |&&word: &&usize| word < frame.predicate && pair.relation(side, word) == "aux";
        let at = *pair
            .children(side, frame.predicate)
            .iter()
            .find(is_auxiliary)
            .unwrap_or(&frame.predicate);
        let Token { form, lemma, upos, xpos, .. } = &sentence.tokens[at];
        let text = match xpos.as_str() {
            _ if !sentence.profile().spaced && form.starts_with('有') => format!("没{form}"),
            _ if !sentence.profile().spaced => {
                format!("{}{form}", self.pick(["不", "不", "没有", "没", "不会", "不能"])?)
            }
            _ if upos == "AUX" => format!("{form} not"),
            _ if self.random.f32() < 0.15 => format!("never {form}"),
            "VBD" => format!("didn't {lemma}"),
            "VBZ" => format!("does not {lemma}"),
            "VBP" => format!("don't {lemma}"),
            _ => return None,
        };
        Some(replace(at, text))
    }

    /// Exchanges two participants: two persons throughout, or two noun phrases of one kind.
    fn swap(&mut self) -> Option<Vec<Edit>> {
        let (sentence, pair, side) = (self.sentence(), self.pair, self.side);
        let person = |at: usize| {
            let is = |form: &&str| form.eq_ignore_ascii_case(&sentence.tokens[at].norm);
            PRONOUNS.iter().find(|forms| forms.iter().any(is))
        };
        let class = |at: usize| pair.words[side][at].class;
        let mut heads = self.translated(Class::is_nominal);
        heads.retain(|&at| {
            matches!(pair.relation(side, at), "nsubj" | "obj" | "iobj" | "obl" | "nmod")
                && (class(at) != Class::Pronoun || person(at).is_some())
        });
        let share_frame = |a: usize, b: usize| {
            sentence.frames.iter().any(|frame| {
                let argument = |word| {
                    frame.arguments.iter().position(|x| x.role.is_core() && x.span.contains(word))
                };
                argument(a).zip(argument(b)).is_some_and(|(a, b)| a != b)
            })
        };
        let subject = |at| pair.relation(side, at) == "nsubj";
        let fit = |&(a, b): &(usize, usize)| {
            let alike = (class(a) == Class::Noun) == (class(b) == Class::Noun);
            let differ = sentence.tokens[a].norm != sentence.tokens[b].norm
                && (person(a).is_none() || person(a) != person(b));
            a < b
                && differ
                && (alike && class(a) != Class::Noun
                    || share_frame(a, b)
                        && (subject(a) && (alike || pair.head(side, a) == pair.head(side, b))))
        };
        let all = heads.iter().flat_map(|&a| heads.iter().map(move |&b| (a, b))).filter(fit);
        let persons = all.clone().filter(|&(a, b)| person(a).is_some() && person(b).is_some());
        let (a, b) = self.pick(persons).or_else(|| self.pick(all))?;
        let phrases = [a, b].map(|head| self.noun_phrase(head));
        let spelled = |head: usize, phrase: Span, place: usize| match (
            person(head),
            pair.relation(side, place),
        ) {
            (Some(forms), "nsubj") => forms[0].to_owned(),
            (Some(forms), "nmod") if pair.children(side, place).is_empty() => forms[2].to_owned(),
            (Some(forms), _) => forms[1].to_owned(),
            _ if class(phrase.start) == Class::Name => sentence.text_of(phrase).to_owned(),
            _ => sentence.text_of(phrase).replacen("The ", "the ", 1),
        };
        let mut edits = Vec::new();
        for (own, other) in [(0, 1), (1, 0)] {
            let [head, new] = [own, other].map(|at| [a, b][at]);
            edits.push(Edit { words: phrases[own], text: spelled(new, phrases[other], head) });
            let again =
                |&at: &usize| at != head && person(head).is_some() && person(at) == person(head);
            let others =
                (0..sentence.len()).filter(again).filter(|&at| !phrases[other].contains(at));
            edits.extend(
                others
                    .filter(|_| person(new).is_some())
                    .map(|at| replace(at, spelled(new, phrases[other], at))),
            );
        }
        (!phrases[0].overlaps(phrases[1])).then_some(edits)
    }

    /// A noun with its determiners and close modifiers, but no preposition or clause.
    fn noun_phrase(&self, head: usize) -> Span {
        let Some(tree) = &self.sentence().dependencies else { return Span::word(head) };
        let close = ["det", "amod", "compound", "flat", "nummod", "clf"];
        let is_close = |&&child: &&usize| {
            close.contains(&tree.base_relation(child))
                || child < head && tree.base_relation(child) == "nmod"
        };
        let children = tree.children(head).iter().filter(is_close);
        children.fold(Span::word(head), |span, &child| span.hull(tree.extent(child)))
    }
}
