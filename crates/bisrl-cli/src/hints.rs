//! Names the option that mends an error. The libraries name causes only.

use bisrl::io::{self, Failure, Hint};
use bisrl::stream::StreamError;

/// A hint in the words of the command line.
pub(crate) fn advice(hint: &Hint) -> Option<String> {
    let advice = match hint {
        Hint::Encoding => "name the file's encoding with --encoding, as in --encoding gb18030",
        Hint::Utf16 => "if it is UTF-16 without a byte order mark, give --encoding utf-16le",
        Hint::Format => "check --from, or name one language with --langs",
        Hint::JsonLines => "for a pair on each line, give --from jsonl",
        Hint::Columns => "choose with --columns",
        Hint::Quoting => "mend the line, or say how cells are quoted with --quoting",
        Hint::Sheet => "choose with --sheet",
        Hint::Languages => "name the languages with --langs",
        Hint::TheseLanguages(langs) => return Some(format!("try --langs {langs}")),
        Hint::LanguagesOrUnchecked => "check --langs and --columns, or go on with --unchecked",
        Hint::Unchecked => "--unchecked pairs them as they stand",
        Hint::Roles => "check --roles",
        Hint::AlignmentBase => "--align-base says whether the file counts words from 0 or from 1",
        Hint::Tokens => "give annotated files, or text split at spaces with --use tokens",
        Hint::Parse => "use `bisrl parse` or `bisrl label`",
        Hint::OutputFormat => "choose another extension, or name the format with --to",
        Hint::OneOutput => "give -o FILE once",
        Hint::TwoOutputs => "name both files, as in -o out.zh.conllu -o out.en.conllu",
        Hint::Model => "for other languages, add --accurate or give a --model",
        Hint::Kept => "check --use and --predicates",
        Hint::Restart => "leave out --resume to start again",
    };
    Some(advice.to_owned())
}

fn hint(error: &(dyn std::error::Error + 'static)) -> Option<Hint> {
    let read = error.downcast_ref::<io::Error>();
    let read = read.or(error.downcast_ref::<Box<Failure>>().map(|failure| &failure.error));
    read.and_then(|error| error.cause.hint())
        .or_else(|| error.downcast_ref::<StreamError>()?.hint())
        .or_else(|| error.downcast_ref::<bisrl::Error>()?.hint())
}

/// An error's message, with its advice.
pub(crate) fn explain(error: &anyhow::Error) -> String {
    match error.chain().find_map(hint).as_ref().and_then(advice) {
        Some(advice) => format!("{error:#}; {advice}"),
        None => format!("{error:#}"),
    }
}
