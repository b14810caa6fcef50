use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use bisrl_core::{Role, Sentence, Span};

use crate::analysis::Encoded;
use crate::heads::{CharacterHeads, WordHeads};
use crate::hub::{self, Hub, TOKENIZER};
use crate::pieces::{Splitter, Text};
use crate::transformer::Transformer;
use crate::weights::{About, Language, Tensors};
use crate::{Analysis, Error, Precision, Reading};

static HEADS: &[u8] = include_bytes!("../heads/zh-en.safetensors");

/// How to load an [`Encoder`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A file from `bisrl-train`, in place of the built-in heads for Chinese and English.
    pub heads: Option<PathBuf>,
    /// The arithmetic.
    pub precision: Precision,
    /// Hides the progress bar that a download draws if standard error is a terminal.
    pub quiet: bool,
}

/// A pretrained encoder with trained heads. One serves any number of threads.
///
/// Called on a rayon pool it keeps to that pool's threads; otherwise it uses the global pool.
pub struct Encoder {
    pub(crate) splitter: Splitter,
    pub(crate) transformer: Transformer,
    pub(crate) character_heads: CharacterHeads,
    pub(crate) word_heads: WordHeads,
    roles: Vec<Role>,
    languages: BTreeMap<String, Language>,
}

impl Encoder {
    /// Takes the encoder that the heads name from the Hugging Face cache, and downloads it first
    /// if it is not there. `HF_HOME`, `HF_HUB_CACHE`, `HF_HUB_OFFLINE` and `HF_ENDPOINT` are
    /// honoured.
    ///
    /// # Errors
    /// The download fails, which leaves no broken file behind; or as for [`Self::from_dir`].
    pub fn from_hub(options: &Options) -> Result<Self, Error> {
        Self::load(options, |about| Hub::from_env(options.quiet).fetch(about))
    }

    /// Takes the encoder from a folder with its `config.json`, `tokenizer.json` and
    /// `model.safetensors`, which must not change while it is in use. Never uses the network.
    ///
    /// # Errors
    /// A file is missing or malformed, or is not the one that the heads were trained on.
    pub fn from_dir(folder: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let folder = folder.as_ref();
        Self::load(options, |about| hub::verify_folder(folder, about).map(|()| folder.to_owned()))
    }

    /// `find` returns a folder whose checksums it has verified.
    fn load(
        options: &Options,
        find: impl FnOnce(&About) -> Result<PathBuf, Error>,
    ) -> Result<Self, Error> {
        let (path, bytes) = match options.heads.as_deref() {
            Some(path) => {
                (path, Cow::Owned(std::fs::read(path).map_err(|e| Error::file(path, e))?))
            }
            None => (Path::new("the built-in heads"), Cow::Borrowed(HEADS)),
        };
        let about = About::read(path, &bytes)?;
        let folder = find(&about)?;
        let (tensors, labels, precision) =
            (Tensors::new(path, &bytes)?, about.labels, options.precision);
        let transformer = Transformer::load(&folder, &tensors, precision)?;
        let (depth, width) = (transformer.depth(), transformer.width());
        Ok(Self {
            splitter: Splitter::load(&folder.join(TOKENIZER))?,
            transformer,
            character_heads: CharacterHeads::load(&tensors, &labels, [depth, width], precision)?,
            word_heads: WordHeads::load(&tensors, &labels, width, precision)?,
            roles: labels.roles,
            languages: labels.languages,
        })
    }

    /// The roles that the heads know.
    pub fn roles(&self) -> &[Role] {
        &self.roles
    }

    /// Whether the heads were trained on this language.
    pub fn knows(&self, lang: &str) -> bool {
        self.language(lang).is_ok()
    }

    /// Whether the heads find this language's words, because it is written without spaces.
    pub fn finds_words(&self, lang: &str) -> bool {
        self.language(lang).is_ok_and(|language| !language.spaced)
    }

    /// Reads raw text, to find its words and then analyse them at the cost of one pass.
    ///
    /// # Errors
    /// The heads do not know the language.
    pub fn read(&self, lang: &str, text: &str) -> Result<Reading<'_>, Error> {
        Reading::new(self, self.language(lang)?, text)
    }

    /// Short for [`Reading::words`].
    ///
    /// # Errors
    /// The heads do not know the language.
    pub fn words(&self, lang: &str, text: &str) -> Result<Vec<Span>, Error> {
        Ok(self.read(lang, text)?.words().to_vec())
    }

    /// Analyses a sentence of any length. Only its language and its tokens' `norm` are read.
    ///
    /// # Errors
    /// The heads do not know the language.
    pub fn analyse(&self, sentence: &Sentence) -> Result<Analysis<'_>, Error> {
        let (language, text) = self.text(sentence)?;
        Ok(Encoded::new(self, language, text.characters)?.analyse(&text.words))
    }

    pub(crate) fn text(&self, sentence: &Sentence) -> Result<(Language, Text), Error> {
        let language = self.language(&sentence.lang)?;
        Ok((language, Text::new(sentence.tokens.iter().map(|token| &*token.norm), language.spaced)))
    }

    /// `zh-Hans` falls back on `zh`.
    fn language(&self, lang: &str) -> Result<Language, Error> {
        let primary = lang.split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let found = self.languages.get(lang).or_else(|| self.languages.get(&primary));
        found.copied().ok_or_else(|| Error::Language {
            lang: lang.to_owned(),
            known: Vec::from_iter(self.languages.keys().map(String::as_str)).join(", "),
        })
    }
}

impl fmt::Debug for Encoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("languages", &self.languages.keys()).finish_non_exhaustive()
    }
}
