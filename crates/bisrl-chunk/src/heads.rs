//! The head word of a chunk.

use bisrl_core::{Chunk, Sentence};
use bisrl_maxent::{Binary, Examples, Feature, TrainOptions, feature, hash};

use crate::features::Words;

/// The head by the language's head rules: Sun and Jurafsky's for Chinese, Collins's for English.
pub(crate) fn by_rule<'a>(sentence: &'a Sentence, chunk: &Chunk, tags: &mut Vec<&'a str>) -> usize {
    tags.clear();
    tags.extend(sentence.tokens[chunk.span.range()].iter().map(|token| token.tag()));
    chunk.span.start + sentence.profile().head_child(&chunk.kind, tags).unwrap_or(0)
}

/// Learns where a corpus puts heads when it departs from the rules, as Universal Dependencies
/// does for names and auxiliaries.
pub(crate) struct Corrections {
    examples: Examples,
    needed: bool,
}

impl Corrections {
    pub(crate) fn new() -> Self {
        Self { examples: Examples::new(2), needed: false }
    }

    pub(crate) fn observe(&mut self, sentence: &Sentence, words: &Words, chunks: &[Chunk]) {
        let mut scratch = Vec::new();
        for chunk in chunks.iter().filter(|chunk| chunk.span.len() > 1) {
            let ruled = by_rule(sentence, chunk, &mut scratch);
            self.needed |= ruled != chunk.head;
            for word in chunk.span.range() {
                self.examples.push(
                    &features(words, chunk, ruled, word),
                    (word == chunk.head).into(),
                    1.0,
                );
            }
        }
    }

    /// A classifier of words as heads, unless the rules were always right.
    pub(crate) fn train(self, options: &TrainOptions) -> Result<Option<Binary>, bisrl_crf::Error> {
        Ok(self.needed.then(|| Binary::train(&self.examples, options)).transpose()?)
    }
}

/// Moves the heads that the rules chose to the words that `model` prefers.
pub(crate) fn correct(model: &Binary, words: &Words, chunks: &mut [Chunk]) {
    for chunk in chunks.iter_mut().filter(|chunk| chunk.span.len() > 1) {
        let scored = chunk
            .span
            .range()
            .map(|word| (word, model.log_odds(&features(words, chunk, chunk.head, word))));
        chunk.head = scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(chunk.head, |best| best.0);
    }
}

fn features(words: &Words, chunk: &Chunk, ruled: usize, word: usize) -> [Feature; 6] {
    let (first, last) = (word == chunk.span.start, word + 1 == chunk.span.end);
    let place = u64::from(first) + 2 * u64::from(last);
    let [_, before, own, after, _] = words.window(word);
    let (tag_before, tag_after) =
        (if first { 0 } else { before.tag }, if last { 0 } else { after.tag });
    [
        feature(0, [hash(&chunk.kind), word.cmp(&ruled) as u64, place, own.tag]),
        feature(1, [tag_before, own.tag, tag_after]),
        feature(2, [place, own.form]),
        feature(3, [place, own.tag, before.form]),
        feature(4, [place, own.tag, after.form]),
        feature(5, [place, own.tag, words.window(chunk.span.end - 1)[2].form]),
    ]
}
