//! The small encoder: embeddings under a few BiLSTM layers, for one language.
//! `training/bisrl_train/small.py` computes the same in PyTorch.

mod tables;

use std::path::Path;
use std::sync::OnceLock;

use bisrl_core::Span;
use bisrl_nn::{Linear, Matrix, with_simd};
use bytes::Bytes;
use serde::Deserialize;

use self::tables::{Embeddings, affixes, fold, key};
use crate::layers::ResidualBiLstm;
use crate::network::{Encoded, TextEncoder};
use crate::weights::{Labels, Language, Tensors, describe};
use crate::{Error, Network, Precision};

const FORMAT: u64 = 1;
/// The width of a word's row, and of an affix's.
const EMBEDDING: usize = 64;
/// The width of the layer that finds word starts.
const GAP: usize = 32;
/// Grams have two, three or four characters.
const GRAMS: usize = 3;
/// So many of the commonest words keep their first products.
const COMMON_WORDS: usize = 2048;

#[derive(Deserialize)]
struct About {
    shape: Shape,
    labels: Labels,
}

#[derive(Deserialize)]
struct Shape {
    width: usize,
    /// BiLSTM layers over the words, with the one in the heads.
    depth: usize,
    char_width: usize,
}

impl Network {
    /// Reads a small network, as `bisrl-distil` writes it. `name` is what errors call the file.
    ///
    /// # Errors
    /// If the bytes are no such network.
    pub fn from_bytes(
        file: &Bytes,
        name: impl AsRef<Path>,
        precision: Precision,
    ) -> Result<Self, Error> {
        let (About { shape, labels }, _) =
            describe(name.as_ref(), file, ("network", "network", FORMAT))?;
        let tensors = Tensors::new(name.as_ref(), file, precision.arithmetic())?;
        let fits = |width: usize| width.is_multiple_of(4) && width <= 1 << 14;
        let [language] = Vec::from_iter(labels.languages.values())[..] else {
            return Err(tensors.error("a small network has one language"));
        };
        if !fits(shape.width) || !fits(shape.char_width) {
            return Err(tensors.error("the network's sizes are not supported"));
        }
        let characters =
            (!language.spaced).then(|| CharacterEncoder::load(&tensors, file, shape.char_width));
        let inputs = 2 * EMBEDDING + if language.spaced { 0 } else { 2 * shape.char_width };
        let layer = |at| ResidualBiLstm::load(&tensors, &format!("layers.{}", at - 1), shape.width);
        let encoder = SmallEncoder {
            characters: characters.transpose()?,
            words: Embeddings::load(&tensors, file, ["keys.words", "word_table"], EMBEDDING)?,
            affixes: Embeddings::load(&tensors, file, ["keys.affixes", "affix_table"], EMBEDDING)?,
            word: tensors.linear("word", [inputs, shape.width])?,
            layers: (1..shape.depth).map(layer).collect::<Result<_, _>>()?,
            common: vec![OnceLock::new(); if language.spaced { COMMON_WORDS } else { 0 }],
        };
        Self::new(encoder, &tensors, labels, shape.width)
    }
}

/// For a language without spaces: a state for each character, and where words start.
struct CharacterEncoder {
    width: usize,
    characters: Embeddings,
    grams: Embeddings,
    gram: Linear,
    context: ResidualBiLstm,
    gap: Linear,
    word_starts: Linear,
}

impl CharacterEncoder {
    fn load(tensors: &Tensors<'_>, file: &Bytes, width: usize) -> Result<Self, Error> {
        Ok(Self {
            width,
            characters: Embeddings::load(
                tensors,
                file,
                ["keys.characters", "chars.characters"],
                width,
            )?,
            grams: Embeddings::load(tensors, file, ["keys.grams", "chars.grams"], width / 4)?,
            gram: tensors.linear("chars.gram", [2 * GRAMS * (width / 4), width])?,
            context: ResidualBiLstm::load(tensors, "chars.context", width)?,
            gap: tensors.linear("chars.gap", [2 * width, GAP])?,
            word_starts: tensors.stacked(&[("chars.word_starts", 2)], GAP)?,
        })
    }

    /// Each character sees the listed grams that start at it, and those that end at it.
    fn states(&self, text: &[char]) -> Matrix {
        let text: Vec<_> = text.iter().copied().map(fold).collect();
        let gram = |start: usize, extra: usize| {
            text.get(start..start + extra + 2)
                .map_or(0, |gram| self.grams.row(key(gram.iter().copied())))
        };
        let starting: Vec<[usize; GRAMS]> =
            (0..text.len()).map(|start| std::array::from_fn(|extra| gram(start, extra))).collect();
        let mut grams = Matrix::zeros(2 * GRAMS * text.len(), self.width / 4);
        with_simd!(simd => for at in 0..text.len() {
            for extra in 0..GRAMS {
                let ending =
                    at.checked_sub(extra + 1).map_or(0, |start| starting[start][extra]);
                self.grams.add(simd, starting[at][extra], &mut grams[2 * GRAMS * at + extra]);
                self.grams.add(simd, ending, &mut grams[(2 * at + 1) * GRAMS + extra]);
            }
        });
        let mut x = self.gram.apply(&grams.reshaped(2 * GRAMS * (self.width / 4)));
        with_simd!(simd => for (row, &character) in x.rows_mut().zip(&text) {
            self.characters.add(simd, self.characters.row(key([character])), row);
        });
        self.context.apply(x, &[text.len()])
    }
}

struct SmallEncoder {
    characters: Option<CharacterEncoder>,
    words: Embeddings,
    affixes: Embeddings,
    word: Linear,
    layers: Vec<ResidualBiLstm>,
    /// In a language with spaces, a word's input to the first layer depends on its spelling alone.
    /// For a common word in lower case, this holds that input and its gates, once they are known.
    common: Vec<OnceLock<[Box<[f32]>; 2]>>,
}

impl TextEncoder for SmallEncoder {
    fn encode<'a>(&'a self, text: Vec<char>, _: Language) -> Result<Box<dyn Encoded + 'a>, Error> {
        let states =
            self.characters.as_ref().map(|characters| (characters, characters.states(&text)));
        Ok(Box::new(SmallEncoded { encoder: self, text, states }))
    }
}

struct SmallEncoded<'a> {
    encoder: &'a SmallEncoder,
    text: Vec<char>,
    states: Option<(&'a CharacterEncoder, Matrix)>,
}

impl Encoded for SmallEncoded<'_> {
    fn word_starts(&self) -> Vec<f32> {
        let Some((encoder, states)) = &self.states else {
            return vec![f32::INFINITY; self.text.len()];
        };
        let gaps = Matrix::concat(
            2 * encoder.width,
            states.rows().zip(states.rows().skip(1)).flat_map(|(a, b)| [a, b]),
        );
        let logits = encoder.word_starts.apply(&encoder.gap.apply(&gaps).gelu());
        std::iter::once(f32::INFINITY).chain(logits.rows().map(|row| row[1] - row[0])).collect()
    }

    fn word_vectors(&self, words: &[Span]) -> Matrix {
        let SmallEncoder { layers, common, .. } = self.encoder;
        let Some((first, rest)) = layers.split_first().filter(|_| !common.is_empty()) else {
            return layers
                .iter()
                .fold(self.embed(words), |x, layer| layer.apply(x, &[words.len()]));
        };
        let slot = |word: &Span| {
            let letters = &self.text[word.range()];
            let row = self.encoder.words.row(key(letters.iter().copied()));
            common.get(row).filter(|_| row > 0)
        };
        let slots: Vec<_> =
            words.iter().map(slot).map(|slot| (slot, slot.and_then(OnceLock::get))).collect();
        let new: Vec<_> = words
            .iter()
            .zip(&slots)
            .filter(|(_, slot)| slot.1.is_none())
            .map(|(&word, _)| word)
            .collect();
        let x = self.embed(&new);
        let gates = first.input_gates(&x);
        let mut fresh = x.rows().zip(gates.rows());
        let rows = slots.into_iter().filter_map(|(slot, known)| match known {
            Some([x, gates]) => Some((&**x, &**gates)),
            None => fresh
                .next()
                .inspect(|&(x, gates)| _ = slot.map(|slot| slot.set([x.into(), gates.into()]))),
        });
        let (inputs, all_gates): (Vec<_>, Vec<_>) = rows.unzip();
        let x = first.finish(&all_gates, Matrix::concat(x.width(), inputs), &[words.len()]);
        rest.iter().fold(x, |x, layer| layer.apply(x, &[words.len()]))
    }
}

impl SmallEncoded<'_> {
    /// From a word's own row, the sum of its affixes' rows, and the states of its two ends.
    fn embed(&self, words: &[Span]) -> Matrix {
        let (encoder, states) = (self.encoder, self.states.as_ref().map(|(_, states)| states));
        let rows = |word: &Span| {
            let letters = &self.text[word.range()];
            let own = encoder.words.row(key(letters.iter().copied().map(fold)));
            (own, affixes(letters, states.is_none()).map(|key| encoder.affixes.row(key)))
        };
        // Looking up all the keys first lets the cache misses overlap.
        let rows: Vec<_> = words.iter().map(rows).collect();
        let mut x = Matrix::zeros(words.len(), 2 * EMBEDDING + 2 * states.map_or(0, Matrix::width));
        with_simd!(simd => for ((out, word), (own, affixes)) in x.rows_mut().zip(words).zip(rows) {
            encoder.words.add(simd, own, &mut out[..EMBEDDING]);
            for affix in affixes {
                encoder.affixes.add(simd, affix, &mut out[EMBEDDING..2 * EMBEDDING]);
            }
            if let Some(states) = states {
                let (first, last) = out[2 * EMBEDDING..].split_at_mut(states.width());
                first.copy_from_slice(&states[word.start]);
                last.copy_from_slice(&states[word.end - 1]);
            }
        });
        encoder.word.apply(&x)
    }
}
