//! Tags and lemmas for the words that lack them.

use bisrl_core::{Token, sentences};
use serde::{Deserialize, Serialize};

use crate::lemmas::Lemmatizer;
use crate::tagger::Tagger;
use crate::vocabulary::Vocabulary;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tagging {
    pub(crate) tagger: Tagger,
    pub(crate) lemmatizer: Lemmatizer,
}

impl Tagging {
    /// Tags words afresh, then again if any of `verbs` came out as neither verb nor auxiliary, with
    /// those held to be verbs.
    pub(crate) fn tag_with_verbs(
        &self,
        tokens: &mut [Token],
        verbs: &[usize],
        vocabulary: &Vocabulary,
    ) {
        let tag = |tokens: &mut [Token], held: &[usize]| {
            for (at, token) in tokens.iter_mut().enumerate() {
                (token.upos, token.xpos, token.lemma) = Default::default();
                token.upos.push_str(if held.contains(&at) { "VERB" } else { "" });
            }
            self.tag(tokens, vocabulary);
        };
        tag(tokens, &[]);
        let is_missed = |&at: &usize| {
            tokens.get(at).is_some_and(|token| !matches!(&*token.upos, "VERB" | "AUX"))
        };
        let missed: Vec<_> = verbs.iter().copied().filter(is_missed).collect();
        if !missed.is_empty() {
            tag(tokens, &missed);
        }
    }

    pub(crate) fn tag(&self, tokens: &mut [Token], vocabulary: &Vocabulary) {
        let complete = |token: &Token| !token.upos.is_empty() && !token.xpos.is_empty();
        if !tokens.iter().all(complete) {
            for range in sentences(tokens, vocabulary.profile()) {
                self.tagger.tag(&mut tokens[range], &vocabulary.tagset, &vocabulary.lexicon);
            }
        }
        self.lemmatizer.complete(tokens, vocabulary.profile());
    }
}
