//! Writes CoNLL-U Plus.

use std::fmt::Write;

use bisrl_core::Sentence;

pub(crate) fn render(id: &str, sentence: &Sentence, out: &mut String) -> std::fmt::Result {
    writeln!(out, "# sent_id = {id}\n# text = {}", sentence.text)?;
    fn set(text: &str) -> &str {
        if text.is_empty() { "_" } else { text }
    }
    for (word, token) in sentence.tokens.iter().enumerate() {
        let [form, lemma, upos, xpos] =
            [&token.form, &token.lemma, &token.upos, &token.xpos].map(|text| set(text));
        write!(out, "{}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t", word + 1)?;
        match &sentence.dependencies {
            Some(tree) => {
                let head = tree.head(word).map_or(0, |head| head + 1);
                write!(out, "{head}\t{}", set(tree.relation(word)))?;
            }
            None => out.push_str("_\t_"),
        }
        let next = sentence.tokens.get(word + 1);
        let joined = next.is_some_and(|next| next.offset.start == token.offset.end);
        out.push_str(if joined { "\t_\tSpaceAfter=No\t" } else { "\t_\t_\t" });
        let Some(frame) = sentence.frames.iter().find(|frame| frame.predicate == word) else {
            out.push_str("_\t_\t_\n");
            continue;
        };
        let arguments = frame.arguments.iter();
        let heads: Vec<_> =
            arguments.clone().map(|a| format!("{}:{}", a.role, a.head + 1)).collect();
        let spans: Vec<_> =
            arguments.map(|a| format!("{}:{}-{}", a.role, a.span.start + 1, a.span.end)).collect();
        writeln!(out, "{}\t{}\t{}", frame.roleset, set(&heads.join("|")), set(&spans.join("|")))?;
    }
    writeln!(out)
}
