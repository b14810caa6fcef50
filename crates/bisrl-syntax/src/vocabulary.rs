//! What all the stages know of a language and its words.

use bisrl_core::{Normalizer, Profile, Token};
use serde::{Deserialize, Serialize};

use crate::lexicon::Lexicon;
use crate::table::word_key;
use crate::tagger::Tagset;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    pub(crate) lang: String,
    pub(crate) normalizer: Normalizer,
    pub(crate) lexicon: Lexicon,
    pub(crate) tagset: Tagset,
}

impl Vocabulary {
    pub(crate) fn profile(&self) -> &'static Profile {
        Profile::of(&self.lang)
    }

    pub(crate) fn describe(&self, tokens: &mut [Token]) {
        self.normalizer.normalize(tokens);
        self.profile().restore_clitics(tokens);
        for token in tokens {
            let entry = self.lexicon.get(word_key(&token.norm));
            (token.cluster, token.class) = (entry.cluster(), self.lexicon.classes(entry)[0]);
        }
    }
}
