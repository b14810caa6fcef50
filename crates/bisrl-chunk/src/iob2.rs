//! Chunks as one tag for each word.

use bisrl_core::{Chunk, Sentence, Span};

use crate::{Error, heads};

/// The chunks that these tags mark, as in the third column of CoNLL-2000, with heads by the
/// language's head rules. An `I-X` that continues no chunk of type `X` begins one.
///
/// # Errors
/// If there is not one tag for each word, or a tag is not `O`, `B-X` or `I-X`.
pub fn from_iob2(sentence: &Sentence, tags: &[impl AsRef<str>]) -> Result<Vec<Chunk>, Error> {
    if tags.len() != sentence.len() {
        return Err(Error::TagCount { words: sentence.len(), tags: tags.len() });
    }
    let parse = |tag| match str::split_once(tag, '-') {
        None if tag == "O" => Ok(None),
        Some((place @ ("B" | "I"), kind)) if !kind.is_empty() => Ok(Some((place == "I", kind))),
        _ => Err(Error::BadTag(tag.to_owned())),
    };
    let tags: Vec<_> = tags.iter().map(|tag| parse(tag.as_ref())).collect::<Result<_, _>>()?;
    Ok(assemble(sentence, tags))
}

/// The tag of each of `words` words.
pub fn to_iob2(chunks: &[Chunk], words: usize) -> Vec<String> {
    let mut tags = vec!["O".to_owned(); words];
    for chunk in chunks {
        for (word, tag) in tags.iter_mut().enumerate().take(chunk.span.end).skip(chunk.span.start) {
            let place = if word == chunk.span.start { 'B' } else { 'I' };
            *tag = format!("{place}-{}", chunk.kind);
        }
    }
    tags
}

/// Builds chunks from each word's type, and whether it may continue a chunk.
pub(crate) fn assemble<'a>(
    sentence: &Sentence,
    tags: impl IntoIterator<Item = Option<(bool, &'a str)>>,
) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::with_capacity(sentence.len());
    for (word, tag) in tags.into_iter().enumerate() {
        let Some((inside, kind)) = tag else { continue };
        match chunks.last_mut() {
            Some(last) if inside && last.span.end == word && last.kind == kind => {
                last.span.end += 1
            }
            _ => chunks.push(Chunk::new(kind, Span::word(word), word)),
        }
    }
    let mut scratch = Vec::new();
    for chunk in chunks.iter_mut().filter(|chunk| chunk.span.len() > 1) {
        chunk.head = heads::by_rule(sentence, chunk, &mut scratch);
    }
    chunks
}
