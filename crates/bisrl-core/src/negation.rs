//! Whether a predicate is negated.

use crate::{Argument, Frame, Sentence};

/// How many words before a predicate, outside its arguments, may hold its negator.
const REACH: usize = 3;
/// The longest modifier that a negator makes negative, as in "not yet" and 再也不.
const SHORT: usize = 3;

impl Sentence {
    /// Whether a frame's predicate is negated: by an argument (*not*, 不), by its own word (没有),
    /// by a negated modal (不得, *cannot*) or by a determiner (*no money*).
    ///
    /// It reads only the words and the frames, so a stored record gives the same answer. A
    /// language without a profile has only the role `AM-NEG` to go by.
    pub fn is_negated(&self, frame: &Frame) -> bool {
        self.negator_of(frame).is_some()
    }

    /// The word that negates a frame's predicate: see [`is_negated`](Self::is_negated).
    pub fn negator_of(&self, frame: &Frame) -> Option<usize> {
        let at = frame.predicate;
        if self.profile().is_negated_word(self.word(at)) && !self.is_cancelled(at) {
            return Some(at);
        }
        let in_argument = frame.arguments.iter().find_map(|argument| self.negator_in(argument));
        in_argument.or_else(|| self.negator_before(frame))
    }

    /// The word by which an argument negates its predicate, if it does.
    pub fn negator_in(&self, argument: &Argument) -> Option<usize> {
        let (profile, span) = (self.profile(), argument.span);
        let determines = profile.is_negative_determiner(self.word(span.start));
        let found = match argument.role.as_str() {
            "AM-NEG" => Some(span.start),
            _ if argument.role.is_core() => Some(span.start).filter(|_| determines),
            // "No longer" negates, but an answer's "no" does not.
            "AM-TMP" if determines && span.len() == 2 => Some(span.start),
            "AM-MOD" | "AM-ADV" | "AM-TMP" if span.len() <= SHORT => {
                let last = span.end.saturating_sub(1);
                let negates = |&word: &usize| profile.is_negator(self.word(word));
                [last, span.start].into_iter().find(negates).filter(|&word| {
                    // "Without doubt" and "without help" deny their own noun.
                    word == last || self.word(word).len() <= "never".len()
                })
            }
            _ => None,
        };
        found.filter(|&word| !self.is_cancelled(word))
    }

    /// Whether a word denies something where it stands: *not*, but not that of *not only*.
    pub fn negates(&self, word: usize) -> bool {
        let (profile, text) = (self.profile(), self.word(word));
        (profile.is_negated_word(text) || profile.is_negative_determiner(text))
            && !self.is_cancelled(word)
    }

    /// A negator just before the predicate that the labeller gave no role.
    fn negator_before(&self, frame: &Frame) -> Option<usize> {
        let profile = self.profile();
        let taken = |word| {
            self.frames.iter().any(|other| other.predicate == word)
                || frame.arguments.iter().any(|a| a.span.contains(word) && a.span.len() > 1)
                || profile.is_clause_mark(self.word(word))
                || self.word(word) == "，"
        };
        let near = (frame.predicate.saturating_sub(REACH)..frame.predicate).rev();
        let adjacent = |word: usize| {
            (word + 1..frame.predicate).all(|w| frame.arguments.iter().any(|a| a.span.contains(w)))
        };
        near.take_while(|&word| !taken(word)).find(|&word| {
            let is_core = |a: &Argument| a.role.is_core() && a.span.contains(word);
            profile.is_negator(self.word(word))
                && adjacent(word)
                && !frame.arguments.iter().any(is_core)
                && !self.is_cancelled(word)
        })
    }

    fn is_cancelled(&self, word: usize) -> bool {
        let (profile, negator) = (self.profile(), self.word(word));
        let (before, after) = (self.word(word.wrapping_sub(1)), self.word(word.saturating_add(1)));
        // Two negators in a row affirm, as 不得 不 does.
        let doubled = !profile.spaced
            && (after == "不" && negator != "不" || negator == "不" && profile.is_negator(before));
        doubled || profile.cancels_negator(before, negator, after)
    }

    /// A word as typed; empty outside the sentence.
    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Span;

    /// Chunks are split at `|`, and a chunk is `ROLE:words`, `V:word` or bare words.
    fn negated(lang: &str, marked: &str) -> bool {
        let (mut words, mut arguments, mut predicate) = (Vec::new(), Vec::new(), 0);
        for chunk in marked.split('|') {
            let (role, text) = chunk.split_once(':').unwrap_or(("", chunk));
            let start = words.len();
            words.extend(text.split(' '));
            match role {
                "" => {}
                "V" => predicate = start,
                _ => arguments.push(Argument::new(role, Span::new(start, words.len()), start)),
            }
        }
        let mut sentence = Sentence::from_tokens(lang, words);
        sentence.frames.push(Frame::new(predicate, "x.01", arguments));
        sentence.is_negated(&sentence.frames[0])
    }

    #[test]
    fn every_way_to_negate_is_found() {
        for (lang, marked) in [
            ("en", "A0:She|did|AM-NEG:n't|V:come"),
            ("en", "A0:She|has|AM-TMP:never|V:come"),
            ("en", "A0:She|AM-TMP:no longer|V:sings"),
            ("en", "A0:She|V:has|A1:no bicycle"),
            ("en", "A0:Nobody|V:came"),
            ("en", "A0:She|cannot|V:swim"),
            ("zh", "A0:她|V:不是|A1:老师"),
            ("zh", "A0:她|V:沒有|A1:车"),
            ("zh", "A0:她|V:找不到|A1:车"),
            ("zh", "A0:访客|AM-ADV:不得|V:拍照"),
            ("zh", "A0:她|从未|AM-LOC:在此|V:住"),
            ("de", "A0:Sie|V:kommt|AM-NEG:nicht"),
        ] {
            assert!(negated(lang, marked), "{marked}");
        }
    }

    #[test]
    fn what_only_looks_negative_is_not() {
        for (lang, marked) in [
            ("en", "A0:She|V:came"),
            ("en", "A0:She|AM-NEG:not|AM-ADV:only|V:sings"),
            ("en", "AM-DIS:No|,|A0:she|V:came"),
            ("en", "A0:She|V:said|A1:that he did not come"),
            ("en", "A0:She|V:came|AM-ADV:without help"),
            ("zh", "A0:她|AM-ADV:不仅|V:唱"),
            ("zh", "A0:警察|V:没收|A1:车"),
            ("zh", "A0:她|V:是不是|A1:老师"),
            ("zh", "A0:她|V:去|AM-NEG:不|去"),
            ("zh", "A0:她|AM-MOD:不得|AM-NEG:不|V:走"),
            ("zh", "A0:她|AM-TMP:未来|V:走"),
        ] {
            assert!(!negated(lang, marked), "{marked}");
        }
    }
}
