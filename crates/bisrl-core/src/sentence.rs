use crate::{ConstituentTree, DependencyTree, Error, Frame, Profile, ScoredFrame, Span};

/// A word. An unknown lemma or tag is the empty string.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// The word as typed.
    pub form: String,
    /// Where it stands in its sentence's text, in code points.
    pub offset: Span,
    /// The word as the models see it: see [`Normalizer`](crate::Normalizer). Case is kept.
    pub norm: String,
    /// The dictionary form.
    pub lemma: String,
    /// The Universal Dependencies tag.
    pub upos: String,
    /// The treebank's own tag.
    pub xpos: String,
    /// The word's cluster in unlabelled text; 0 is unknown.
    pub cluster: u32,
    /// The word's class in a word list; 0 is unknown.
    pub class: u32,
}

impl Token {
    /// A word with no annotation, whose `norm` is its form.
    pub fn new(form: impl Into<String>, offset: Span) -> Self {
        let form = form.into();
        Self { norm: form.clone(), form, offset, ..Self::default() }
    }

    /// The lemma, or the normalised form where there is none.
    #[inline]
    pub fn lemma_or_norm(&self) -> &str {
        if self.lemma.is_empty() { &self.norm } else { &self.lemma }
    }

    /// The treebank's own tag, or the universal one where there is none.
    #[inline]
    pub fn tag(&self) -> &str {
        if self.xpos.is_empty() { &self.upos } else { &self.xpos }
    }

    /// Whether the word is tagged as punctuation.
    #[inline]
    pub fn is_punctuation(&self) -> bool {
        if self.upos.is_empty() {
            matches!(&*self.xpos, "PU" | "," | "." | ":" | "``" | "''" | "-LRB-" | "-RRB-")
        } else {
            self.upos == "PUNCT"
        }
    }
}

/// A flat phrase.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// The type, such as `NP`.
    pub kind: String,
    /// The words.
    pub span: Span,
    /// The head word.
    pub head: usize,
}

impl Chunk {
    /// A chunk of this type.
    pub fn new(kind: impl Into<String>, span: Span, head: usize) -> Self {
        Self { kind: kind.into(), span, head }
    }
}

/// One side of a pair, with as much annotation as is known so far.
///
/// Raw text has no tokens. A line of several sentences is one `Sentence`, whose dependency tree
/// has several roots.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Sentence {
    /// The language's code, such as `zh`.
    pub lang: String,
    /// The text as typed.
    pub text: String,
    /// The words.
    pub tokens: Vec<Token>,
    /// The dependency tree.
    pub dependencies: Option<DependencyTree>,
    /// Whether the dependency tree comes from a parser, so that the labellers doubt it.
    pub parsed: bool,
    /// The phrase-structure tree.
    pub constituents: Option<ConstituentTree>,
    /// The predicates with their arguments, in the order of the predicates.
    pub frames: Vec<Frame>,
    /// Whether only some predicates have their frames, so that a verb with none may yet be one.
    pub partial: bool,
    /// Scored candidates that await decoding, in the order of the predicates.
    pub scores: Option<Vec<ScoredFrame>>,
}

impl Sentence {
    /// Raw text.
    pub fn from_text(lang: impl Into<String>, text: impl Into<String>) -> Self {
        Self { lang: lang.into(), text: text.into(), ..Self::default() }
    }

    /// Words that are already split. The text is the words with a space between them.
    pub fn from_tokens<S: Into<String>>(
        lang: impl Into<String>,
        forms: impl IntoIterator<Item = S>,
    ) -> Self {
        let mut sentence = Self::from_text(lang, "");
        let mut at = 0;
        for form in forms {
            let form: String = form.into();
            if !sentence.tokens.is_empty() {
                sentence.text.push(' ');
                at += 1;
            }
            let offset = Span::new(at, at + form.chars().count());
            sentence.text.push_str(&form);
            sentence.tokens.push(Token::new(form, offset));
            at = offset.end;
        }
        sentence
    }

    /// The number of words.
    #[inline]
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Whether there are no words.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// What is known about this sentence's language.
    pub fn profile(&self) -> &'static Profile {
        Profile::of(&self.lang)
    }

    /// Whether the two are in one language, whatever their regions and scripts.
    pub fn has_language_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|side| side.lang.split(['-', '_']).next());
        own == other
    }

    /// The text of a run of words, as typed. It is empty where the span is out of range.
    pub fn text_of(&self, span: Span) -> &str {
        let Some(words @ [first, ..]) = self.tokens.get(span.range()) else { return "" };
        let offset = first.offset.hull(words[words.len() - 1].offset);
        let byte = |text: &str, n| text.char_indices().nth(n).map_or(text.len(), |(at, _)| at);
        let rest = &self.text[byte(&self.text, offset.start)..];
        &rest[..byte(rest, offset.len())]
    }

    /// Whether a word is a verb or a copula.
    pub fn is_verbal(&self, word: usize) -> bool {
        let Some(token) = self.tokens.get(word) else { return false };
        if token.upos.is_empty() {
            return token.xpos.starts_with('V');
        }
        token.upos == "VERB"
            || self.dependencies.as_ref().is_some_and(|t| t.relation(word) == "cop")
    }

    /// Checks that the trees, frames and candidates fit the words.
    ///
    /// # Errors
    /// The first layer of another length, or the first span out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let words = self.len();
        let layers = [
            ("heads", self.dependencies.as_ref().map(DependencyTree::len)),
            ("leaves", self.constituents.as_ref().map(ConstituentTree::words)),
        ];
        for (what, found) in layers {
            if let Some(found) = found.filter(|&found| found != words) {
                return Err(Error::Length { what, found, words });
            }
        }
        let inside = |what, span: Span| {
            let fits = !span.is_empty() && span.end <= words;
            if fits { Ok(()) } else { Err(Error::OutOfRange { what, span, words }) }
        };
        for frame in &self.frames {
            inside("a predicate", Span::word(frame.predicate))?;
            for argument in &frame.arguments {
                inside("an argument", argument.span)?;
                inside("an argument's head", Span::word(argument.head))?;
            }
        }
        for frame in self.scores.iter().flatten() {
            inside("a predicate", Span::word(frame.predicate))?;
            for candidate in &frame.candidates {
                inside("a candidate", candidate.span)?;
                inside("a candidate's head", Span::word(candidate.head))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Argument;

    #[test]
    fn offsets_count_code_points() {
        let sentence = Sentence::from_tokens("zh", ["😀", "𠮷先生", "café"]);
        assert_eq!(sentence.tokens[1].offset, Span::new(2, 5));
        assert_eq!(sentence.text_of(Span::new(1, 3)), "𠮷先生 café");
        assert_eq!(sentence.text_of(Span::new(2, 9)), "");
    }

    #[test]
    fn an_argument_past_the_end_is_refused() {
        let mut sentence = Sentence::from_tokens("en", ["Birds", "sing"]);
        let arguments = vec![Argument::new("A0", Span::new(0, 1), 0)];
        sentence.frames.push(Frame::new(1, "sing.01", arguments));
        assert_eq!(sentence.validate(), Ok(()));
        sentence.frames[0].arguments[0].span.end = 3;
        assert!(matches!(sentence.validate(), Err(Error::OutOfRange { words: 2, .. })));
    }
}
