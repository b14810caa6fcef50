//! Writes JSON Lines.

use bisrl_core::{Argument, Candidate, Finding, Link, Pair, Sentence, Span, Token};
use serde::Serialize;

use crate::trees::brackets;

/// A buffer of JSON. Records are written piece by piece, with no copy of the pair in between.
struct Json<'a>(&'a mut Vec<u8>);

impl Json<'_> {
    /// Writes some syntax, such as `,"key":`, then a value.
    fn put(&mut self, syntax: &str, value: impl Serialize) -> &mut Self {
        self.raw(syntax);
        // Writing strings and numbers to memory cannot fail.
        let _ = serde_json::to_writer(&mut *self.0, &value);
        self
    }

    fn raw(&mut self, syntax: &str) -> &mut Self {
        self.0.extend_from_slice(syntax.as_bytes());
        self
    }

    fn list<T>(
        &mut self,
        syntax: &str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) -> &mut Self {
        self.raw(syntax).raw("[");
        for (index, item) in items.into_iter().enumerate() {
            self.raw(if index == 0 { "" } else { "," });
            write(self, item);
        }
        self.raw("]")
    }

    /// Opens a side's object, and writes its text and words.
    fn words(&mut self, sentence: &Sentence) -> &mut Self {
        self.put("{\"lang\":", &sentence.lang).put(",\"text\":", &sentence.text);
        self.list(",\"tokens\":", &sentence.tokens, |json, token| {
            json.put("", &token.form);
        });
        self.list(",\"offsets\":", &sentence.tokens, |json, token| {
            json.put("", [token.offset.start, token.offset.end]);
        })
    }

    /// Opens a record, and writes its sides and its alignment.
    fn pair(&mut self, pair: &Pair, side: fn(&mut Self, &Sentence)) -> &mut Self {
        side(self.put("{\"id\":", &pair.id).raw(",\"source\":"), &pair.source);
        if let Some(target) = &pair.target {
            side(self.raw(",\"target\":"), target);
        }
        match &pair.alignment {
            Some(alignment) => self.put(",\"alignment\":", alignment.links()),
            None => self,
        }
    }

    fn side(&mut self, sentence: &Sentence) {
        let text = Text::new(sentence);
        self.words(sentence).list(",\"frames\":", &sentence.frames, |json, frame| {
            json.put("{\"predicate\":", frame.predicate).put(",\"roleset\":", &frame.roleset);
            json.put(",\"kind\":", sentence.predicate_kind(frame.predicate).name());
            json.put(",\"negated\":", sentence.is_negated(frame));
            json.list(",\"arguments\":", &frame.arguments, |json, a| json.argument(a, &text));
            json.raw("}");
        });
        self.raw(if sentence.partial { ",\"partial\":true}" } else { "}" });
    }

    fn argument(&mut self, argument: &Argument, text: &Text) {
        self.put("{\"role\":", argument.role.as_str())
            .put(",\"meaning\":", &argument.meaning)
            .put(",\"start\":", argument.span.start)
            .put(",\"end\":", argument.span.end)
            .put(",\"head\":", argument.head)
            .put(",\"text\":", text.of(argument.span))
            .put(",\"probability\":", rounded(argument.probability))
            .put(",\"projected\":", argument.projected)
            .put(",\"changed\":", argument.changed)
            .put(",\"changed_from\":", argument.changed_from.as_ref().map(|role| role.as_str()))
            .raw("}");
    }

    fn scored_side(&mut self, sentence: &Sentence) {
        self.words(sentence).syntax(sentence);
        if let Some(scores) = &sentence.scores {
            self.list(",\"scores\":", scores, |json, frame| {
                json.put("{\"predicate\":", frame.predicate).put(",\"roleset\":", &frame.roleset);
                json.raw(if frame.fixed { ",\"fixed\":true" } else { "" });
                json.list(",\"candidates\":", &frame.candidates, Json::candidate).raw("}");
            });
        }
        self.raw("}");
    }

    fn layer(&mut self, key: &str, tokens: &[Token], value: fn(&Token) -> &str) {
        if tokens.iter().any(|token| !value(token).is_empty()) {
            self.list(key, tokens, |json, token| {
                json.put("", value(token));
            });
        }
    }

    fn syntax(&mut self, sentence: &Sentence) {
        self.layer(",\"lemmas\":", &sentence.tokens, |token| &token.lemma);
        self.layer(",\"upos\":", &sentence.tokens, |token| &token.upos);
        self.layer(",\"xpos\":", &sentence.tokens, |token| &token.xpos);
        if let Some(tree) = &sentence.dependencies {
            self.list(",\"heads\":", 0..tree.len(), |json, word| {
                json.put("", tree.head(word));
            });
            self.list(",\"relations\":", 0..tree.len(), |json, word| {
                json.put("", tree.relation(word));
            });
            self.raw(if sentence.parsed { ",\"parsed\":true" } else { "" });
        }
        if sentence.constituents.is_some() {
            let mut tree = Vec::new();
            brackets::render(sentence, &mut tree);
            self.put(",\"tree\":", String::from_utf8_lossy(&tree));
        }
    }

    fn candidate(&mut self, candidate: &Candidate) {
        self.put("{\"start\":", candidate.span.start).put(",\"end\":", candidate.span.end);
        self.put(",\"head\":", candidate.head);
        self.raw(if candidate.projected { ",\"projected\":true" } else { "" }).raw(",\"roles\":{");
        let finite = candidate.scores.iter().filter(|(_, score)| score.is_finite());
        for (index, (role, score)) in finite.enumerate() {
            self.put(if index == 0 { "" } else { "," }, role.as_str()).put(":", score);
        }
        self.raw("}}");
    }

    fn link(&mut self, link: &Link) {
        self.put("{\"source\":", link.source).put(",\"target\":", link.target);
        self.put(",\"optimal\":", link.optimal).put(",\"similarity\":", rounded(link.similarity));
        self.list(",\"arguments\":", &link.arguments, |json, link| {
            json.put("{\"source\":", link.source).put(",\"target\":", link.target);
            json.put(",\"overlap\":", rounded(link.overlap));
            json.put(",\"similarity\":", rounded(link.similarity));
            json.put(",\"consistent\":", link.consistent).raw("}");
        });
        self.raw("}");
    }

    fn finding(&mut self, finding: &Finding, pair: &Pair) {
        self.put("{\"kind\":", finding.kind.name());
        self.put(",\"probability\":", rounded(finding.probability));
        let sides = [
            (",\"source\":", finding.source.zip(Some(&pair.source))),
            (",\"target\":", finding.target.zip(pair.target.as_ref())),
        ];
        for (key, words) in sides {
            let Some((span, sentence)) = words else {
                self.raw(key).raw("null");
                continue;
            };
            self.raw(key).put("{\"start\":", span.start).put(",\"end\":", span.end);
            self.put(",\"text\":", sentence.text_of(span)).raw("}");
        }
        self.put(",\"message\":", &finding.message).raw("}");
    }
}

/// A share to four decimal places.
pub(crate) fn rounded(share: f32) -> f32 {
    (share * 1e4).round() / 1e4
}

/// A sentence's text with the place of every code point, for cutting many spans from it.
pub(crate) struct Text<'a> {
    sentence: &'a Sentence,
    /// Empty for ASCII, where code points are bytes.
    bytes: Vec<usize>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(sentence: &'a Sentence) -> Self {
        let mut bytes = Vec::new();
        if !sentence.frames.is_empty() && !sentence.text.is_ascii() {
            bytes.reserve(sentence.text.len() + 1);
            bytes.extend(sentence.text.char_indices().map(|(at, _)| at));
            bytes.push(sentence.text.len());
        }
        Self { sentence, bytes }
    }

    pub(crate) fn of(&self, span: Span) -> &'a str {
        let words = self.sentence.tokens.get(span.range()).unwrap_or_default();
        let Some((first, last)) = words.first().zip(words.last()) else { return "" };
        let byte = |point| self.bytes.get(point).copied().unwrap_or(point);
        self.sentence.text.get(byte(first.offset.start)..byte(last.offset.end)).unwrap_or("")
    }
}

/// Appends a pair's record to `out`, as one line of JSON.
pub fn render_json(pair: &Pair, out: &mut Vec<u8>) {
    let mut json = Json(out);
    json.pair(pair, Json::side);
    if pair.target.is_some() {
        json.list(",\"links\":", &pair.links, Json::link);
    }
    if let Some(verdict) = &pair.verdict {
        json.put(",\"score\":", rounded(verdict.score));
        json.list(",\"findings\":", &verdict.findings, |json, one| json.finding(one, pair));
    }
    json.raw("}\n");
}

/// Appends a pair's words, syntax and scored candidates to `out`, as one line of JSON.
pub fn render_scores(pair: &Pair, out: &mut Vec<u8>) {
    Json(out).pair(pair, Json::scored_side).raw("}\n");
}

pub(crate) fn render_failure(id: &str, message: &str, out: &mut Vec<u8>) {
    Json(out).put("{\"id\":", id).put(",\"error\":", message).raw("}\n");
}
