//! Text to the encoder's pieces. `training/bisrl_train/pieces.py` must do the same.

use std::path::Path;

use tokenizers::{Model, Tokenizer};

use crate::Error;

/// Pieces may cross words, so words find their pieces through their characters.
pub(crate) struct Pieces {
    pub(crate) ids: Vec<u32>,
    /// For each character, the piece that holds it.
    pub(crate) owners: Vec<usize>,
}

impl Pieces {
    pub(crate) const PLACES: usize = 4;

    /// 1 if the character starts its piece, plus 2 if it ends it.
    pub(crate) fn place(&self, at: usize) -> usize {
        let starts = at == 0 || self.owners[at - 1] != self.owners[at];
        let ends = self.owners.get(at + 1) != Some(&self.owners[at]);
        usize::from(starts) + 2 * usize::from(ends)
    }
}

pub(crate) struct Splitter {
    tokenizer: Tokenizer,
    /// The pieces that open and close a text.
    pub(crate) ends: [u32; 2],
    unknown: u32,
    space: u32,
}

impl Splitter {
    pub(crate) fn load(path: &Path) -> Result<Self, Error> {
        let bad = |error| Error::file(path, error);
        let mut tokenizer = Tokenizer::from_file(path).map_err(bad)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(bad)?;
        let id = |piece| {
            let id = tokenizer.token_to_id(piece);
            id.ok_or_else(|| Error::file(path, format_args!("the vocabulary has no {piece}")))
        };
        let (ends, unknown, space) = ([id("<s>")?, id("</s>")?], id("<unk>")?, id("▁")?);
        Ok(Self { tokenizer, ends, unknown, space })
    }

    pub(crate) fn split(&self, characters: &[char]) -> Result<Pieces, Error> {
        let text: String = characters.iter().collect();
        let encoding = self.tokenizer.encode_char_offsets(text, false);
        let encoding = encoding.map_err(|error| Error::Text(error.to_string()))?;
        let (mut ids, mut owners) = (Vec::new(), Vec::with_capacity(characters.len()));
        for (&id, &(_, end)) in encoding.get_ids().iter().zip(encoding.get_offsets()) {
            if id != self.space {
                owners.resize(end.max(owners.len()), ids.len());
                ids.push(id);
            }
        }
        if ids.is_empty() {
            ids.push(self.unknown);
        }
        owners.resize(characters.len(), ids.len() - 1);
        Ok(Pieces { ids, owners })
    }

    /// The piece that a character would be alone.
    pub(crate) fn char_id(&self, character: char) -> u32 {
        let id = self.tokenizer.get_model().token_to_id(character.encode_utf8(&mut [0; 4]));
        id.unwrap_or(self.unknown)
    }
}
