//! Plants one error at a time in sound pairs.

use bisrl_core::{FindingKind, Sentence, Span, Token};
use fastrand::Rng;

use super::edits::{Edit, Editor, Vocabulary};
use crate::Comparison;
use crate::words::Class;

/// How often each kind is tried. Some pairs have no place for some kinds.
const KINDS: [(FindingKind, usize); 8] = [
    (FindingKind::Swap, 7),
    (FindingKind::Negation, 3),
    (FindingKind::Number, 3),
    (FindingKind::Name, 6),
    (FindingKind::Omission, 4),
    (FindingKind::Addition, 4),
    (FindingKind::Mistranslation, 4),
    (FindingKind::Unrelated, 3),
];

/// A pair of texts with one error.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planted {
    /// The place of the sound pair that it was made of.
    pub origin: usize,
    /// The two texts.
    pub texts: [String; 2],
    /// The kind of error.
    pub kind: FindingKind,
    /// Where the error shows in each text, in code points.
    sites: [Vec<Span>; 2],
}

impl Planted {
    /// Where the error shows among the words of the two texts.
    pub(super) fn words(&self, sentences: [&Sentence; 2]) -> [Vec<Span>; 2] {
        [0, 1].map(|side| {
            let inside =
                |token: &Token| self.sites[side].iter().any(|site| site.overlaps(token.offset));
            let tokens = sentences[side].tokens.iter().enumerate();
            tokens.filter(|(_, token)| inside(token)).map(|(at, _)| Span::word(at)).collect()
        })
    }
}

/// Makes `each` faulty pairs of every sound one, where it can, by changing one side: it drops,
/// exchanges, negates or replaces words and arguments. Only a Chinese or English side is changed.
pub fn plant(sound: &[Comparison], each: usize, seed: u64) -> Vec<Planted> {
    let mut vocabulary = Vocabulary::new();
    for sentence in sound.iter().flat_map(|pair| pair.sentences) {
        for token in sentence.tokens.iter().filter(|token| Class::of(token).is_content()) {
            vocabulary.entry((&sentence.lang, &token.upos, &token.xpos)).or_default().push(token);
        }
    }
    let kinds: Vec<_> = KINDS.iter().flat_map(|&(kind, count)| vec![kind; count]).collect();
    let (mut random, mut all) = (Rng::with_seed(seed), Vec::<Planted>::new());
    for (origin, pair) in sound.iter().enumerate() {
        let start = all.len();
        for _ in 0..3 * each {
            let kind = kinds[random.u32(..kinds.len() as u32) as usize];
            // What one side loses, the other has in excess.
            let side = match kind {
                FindingKind::Omission => 1,
                FindingKind::Addition => usize::from(random.f32() < 0.25),
                _ => usize::from(random.bool()),
            };
            let planted = match kind {
                _ if pair.sentences[side].profile().code.is_empty()
                    && kind != FindingKind::Unrelated =>
                {
                    None
                }
                FindingKind::Unrelated => unrelated(sound, origin, &mut random),
                _ => Editor { pair, side, vocabulary: &vocabulary, random: &mut random }
                    .edits(kind)
                    .map(|edits| apply(pair, origin, side, kind, edits)),
            };
            let is_new = |new: &Planted| {
                all.len() < start + each
                    && all[start..].iter().all(|old| old.texts != new.texts)
                    && (0..2).any(|side| new.texts[side] != pair.sentences[side].text)
            };
            all.extend(planted.filter(is_new));
        }
    }
    all
}

/// The first side with the second of a pair nearby, which is often of the same document.
fn unrelated(sound: &[Comparison], origin: usize, random: &mut Rng) -> Option<Planted> {
    let [source, target] = sound[origin].sentences;
    let [other_source, other] = sound.get(origin + random.u32(1..20) as usize)?.sentences;
    let differs =
        other.lang == target.lang && other.text != target.text && other_source.text != source.text;
    let texts = [source.text.clone(), other.text.clone()];
    let sites = texts.each_ref().map(|text| vec![Span::new(0, text.chars().count())]);
    differs.then_some(Planted { origin, texts, kind: FindingKind::Unrelated, sites })
}

fn apply(
    pair: &Comparison,
    origin: usize,
    side: usize,
    kind: FindingKind,
    mut edits: Vec<Edit>,
) -> Planted {
    let (sentence, other) = (pair.sentences[side], pair.sentences[1 - side]);
    let old: Vec<char> = sentence.text.chars().collect();
    let (mut new, mut done, mut sites) = (Vec::new(), 0, [Vec::new(), Vec::new()]);
    edits.sort_by_key(|edit| edit.words);
    for Edit { words, text } in edits {
        let start = sentence.tokens[words.start].offset.start.max(done);
        new.extend(&old[done..start]);
        done =
            sentence.tokens[words.range()].last().map_or(start, |last| last.offset.end.max(start));
        if text.is_empty()
            && new.last().is_none_or(|&last| last == ' ')
            && old.get(done) == Some(&' ')
        {
            done += 1;
        }
        let from = new.len();
        new.extend(text.chars());
        sites[side].extend(Some(Span::new(from, new.len())).filter(|site| !site.is_empty()));
        let partners = pair.words[side][words.range()].iter().filter_map(|word| word.partner);
        sites[1 - side].extend(partners.map(|partner| other.tokens[partner].offset));
    }
    new.extend(&old[done..]);
    if let Some(first) = new.first_mut().filter(|_| old[0].is_uppercase()) {
        first.make_ascii_uppercase();
    }
    let mut texts = pair.sentences.map(|sentence| sentence.text.clone());
    texts[side] = new.into_iter().collect();
    Planted { origin, texts, kind, sites }
}
