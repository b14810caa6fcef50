//! The pretrained transformer as an encoder. `training/bisrl_train/large.py` computes the same in
//! PyTorch.

mod layers;
mod pieces;
mod windows;

use std::borrow::Cow;
use std::path::Path;

use bisrl_core::Span;
use bisrl_nn::{LayerNorm, Linear, Matrix, add_scaled, dot, softmax};

use self::layers::Transformer;
use self::pieces::{Pieces, Splitter};
use self::windows::{Window, windows};
use crate::heads_file::About;
use crate::hub::{self, Hub, TOKENIZER};
use crate::network::{Encoded, TextEncoder};
use crate::weights::{Language, Tensors};
use crate::{Error, Network, Options};

static HEADS: &[u8] = include_bytes!("../../heads/zh-en.safetensors");

/// Loads the heads, on the encoder in `folder` or else on the one that they name on the hub.
pub(crate) fn load(folder: Option<&Path>, options: &Options) -> Result<Network, Error> {
    let (path, bytes) = match options.heads.as_deref() {
        Some(path) => (path, Cow::Owned(std::fs::read(path).map_err(|e| Error::file(path, e))?)),
        None => (Path::new("the built-in heads"), Cow::Borrowed(HEADS)),
    };
    let about = About::read(path, &bytes)?;
    let folder = match folder {
        Some(folder) => hub::verify_folder(folder, &about).map(|()| folder.to_owned())?,
        None => Hub::from_env(options.quiet).fetch(&about)?,
    };
    let mut tensors = Tensors::new(path, &bytes, options.precision.arithmetic())?;
    tensors.renamed = about.renamed;
    let transformer = Transformer::load(&folder, &tensors)?;
    let (width, narrow) = (transformer.width(), transformer.width() / 2);
    let mut mix = tensors.vector("pooling.mix", transformer.depth())?;
    softmax(&mut mix);
    let treebanks = about.labels.treebanks;
    let encoder = TransformerEncoder {
        splitter: Splitter::load(&folder.join(TOKENIZER))?,
        transformer,
        mix,
        mix_norm: tensors.norm("pooling.mix_norm", width, LayerNorm::EPSILON)?,
        treebank_embedding: tensors.matrix(
            "pooling.treebank_embedding.weight",
            treebanks,
            width,
        )?,
        place: tensors.matrix("pooling.place.weight", Pieces::PLACES, width)?,
        char_norm: LayerNorm::new(vec![1.0; width], vec![0.0; width], LayerNorm::EPSILON),
        char_embedding: tensors.linear("pooling.char_embedding", [width, width])?,
        character: tensors.linear("pooling.character", [width, narrow])?,
        neighbours: tensors.linear("pooling.neighbours", [4 * narrow, narrow])?,
        word_starts: tensors.linear("pooling.word_starts", [narrow, 2])?,
        word: tensors.linear("pooling.word", [2 * width, width])?,
    };
    Network::new(encoder, &tensors, about.labels, width)
}

/// The transformer, and the layers that pool its pieces into characters and words.
struct TransformerEncoder {
    splitter: Splitter,
    transformer: Transformer,
    /// Each layer's share of a piece's vector.
    mix: Vec<f32>,
    mix_norm: LayerNorm,
    treebank_embedding: Matrix,
    place: Matrix,
    char_norm: LayerNorm,
    char_embedding: Linear,
    character: Linear,
    neighbours: Linear,
    word_starts: Linear,
    word: Linear,
}

impl TextEncoder for TransformerEncoder {
    fn encode<'a>(
        &'a self,
        characters: Vec<char>,
        language: Language,
    ) -> Result<Box<dyn Encoded + 'a>, Error> {
        let Self { splitter, transformer, .. } = self;
        let pieces = splitter.split(&characters)?;
        let mut mixed = Matrix::zeros(pieces.ids.len(), transformer.width());
        let mut aligning = mixed.clone();
        let [open, close] = splitter.ends;
        for Window { seen, own } in windows(pieces.ids.len(), transformer.window()) {
            let ids = [&[open], &pieces.ids[seen.range()], &[close]].concat();
            transformer.run(&ids, |layer, x| {
                for piece in own.range() {
                    let row = &x[piece - seen.start + 1];
                    add_scaled(&mut mixed[piece], row, self.mix[layer]);
                    // Just past the middle, words are most like their translations.
                    if layer == transformer.depth() / 2 {
                        aligning[piece].copy_from_slice(row);
                    }
                }
            });
        }
        let mut mixed = self.mix_norm.apply(mixed);
        mixed
            .rows_mut()
            .for_each(|row| add_scaled(row, &self.treebank_embedding[language.treebank], 1.0));
        Ok(Box::new(TransformerEncoded { encoder: self, characters, pieces, mixed, aligning }))
    }
}

struct TransformerEncoded<'a> {
    encoder: &'a TransformerEncoder,
    characters: Vec<char>,
    pieces: Pieces,
    /// Each piece's vector for the heads,
    mixed: Matrix,
    /// and for alignment.
    aligning: Matrix,
}

impl TransformerEncoded<'_> {
    /// A character's vector: its piece's state, its own embedding and its place in the piece.
    fn character_vectors(&self, places: impl Iterator<Item = usize> + Clone) -> Matrix {
        let encoder = self.encoder;
        let ids: Vec<_> =
            places.clone().map(|at| encoder.splitter.char_id(self.characters[at])).collect();
        let mut x =
            encoder.char_embedding.apply(&encoder.char_norm.apply(encoder.transformer.embed(&ids)));
        for (row, at) in x.rows_mut().zip(places) {
            add_scaled(row, &self.mixed[self.pieces.owners[at]], 1.0);
            add_scaled(row, &encoder.place[self.pieces.place(at)], 1.0);
        }
        x
    }
}

impl Encoded for TransformerEncoded<'_> {
    /// Scores each gap from the two characters on either side.
    fn word_starts(&self) -> Vec<f32> {
        let (encoder, count) = (self.encoder, self.characters.len());
        let x = encoder.character.apply(&self.character_vectors(0..count)).gelu();
        let (width, edge) = (x.width(), vec![0.0; x.width()]);
        let padded = [&edge, &edge, x.values(), &edge].concat();
        let around =
            Matrix::concat(4 * width, (0..count).map(|at| &padded[at * width..][..4 * width]));
        let logits = encoder.word_starts.apply(&encoder.neighbours.apply(&around).gelu());
        logits.rows().map(|row| row[1] - row[0]).collect()
    }

    fn word_vectors(&self, words: &[Span]) -> Matrix {
        let ends = self.character_vectors(words.iter().flat_map(|word| [word.start, word.end - 1]));
        self.encoder.word.apply(&ends.reshaped(2 * self.mixed.width()))
    }

    fn multilingual_vectors(&self, words: &[Span]) -> Option<Matrix> {
        let mut vectors = Matrix::zeros(words.len(), self.aligning.width());
        for (row, word) in vectors.rows_mut().zip(words) {
            for piece in self.pieces.owners[word.start]..=self.pieces.owners[word.end - 1] {
                add_scaled(row, &self.aligning[piece], 1.0);
            }
            let length = dot(row, row).sqrt().max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|x| *x /= length);
        }
        Some(vectors)
    }
}
