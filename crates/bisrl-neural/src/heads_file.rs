//! The heads file: which encoder it belongs to, and how its versions differ.

use std::collections::BTreeMap;
use std::path::Path;

use bisrl_core::Profile;
use serde::Deserialize;

use crate::Error;
use crate::weights::{Labels, Language, describe};

const FORMAT: u64 = 2;

/// Format 1 has no heads for tags, trees or nonverbal predicates, and other names for these layers.
const FORMAT_1_NAMES: &[(&str, &str)] = &[
    ("heads.tree_features", "heads.kinship"),
    ("pooling.char_embedding", "heads.letter"),
    ("pooling.treebank_embedding", "heads.style"),
    ("pooling.word_starts", "heads.opens"),
    ("pooling.", "heads."),
];

/// The languages of XLM-RoBERTa's vocabulary, which every encoder here has.
const PRETRAINED: &str = "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr \
    fy ga gd gl gu ha he hi hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr \
    ms my nb ne nl no om or pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk \
    ur uz vi xh yi zh";

/// What a heads file says of itself.
#[derive(Deserialize)]
pub(crate) struct About {
    pub(crate) encoder: Option<String>,
    pub(crate) revision: String,
    pub(crate) checksums: BTreeMap<String, String>,
    pub(crate) labels: Labels,
    /// The layers that the file has under other names.
    #[serde(skip)]
    pub(crate) renamed: &'static [(&'static str, &'static str)],
}

impl About {
    pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let (mut about, format): (Self, _) = describe(path, bytes, ("heads", "format", FORMAT))?;
        if format == 1 {
            about.renamed = FORMAT_1_NAMES;
        } else {
            about.add_pretrained_languages();
        }
        Ok(about)
    }

    /// The encoder's other languages follow the conventions that most of the trained ones do.
    fn add_pretrained_languages(&mut self) {
        let languages = &mut self.labels.languages;
        let rows: Vec<_> = languages.values().map(|language| language.treebank).collect();
        let usual =
            rows.iter().max_by_key(|&row| rows.iter().filter(|&other| other == row).count());
        let Some(&treebank) = usual else { return };
        for lang in PRETRAINED.split_whitespace() {
            let language = Language { treebank, spaced: Profile::of(lang).spaced, untrained: true };
            languages.entry(lang.to_owned()).or_insert(language);
        }
    }
}
