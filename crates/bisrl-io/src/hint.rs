//! What the user can change to mend an error.

/// A remedy for an error. This crate's messages name causes only; a program that shows them adds
/// the name of its own option.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Hint {
    /// Name the file's encoding.
    Encoding,
    /// Name the encoding, if the file is UTF-16.
    Utf16,
    /// Name the format, or one language alone.
    Format,
    /// Read the file as JSON Lines.
    JsonLines,
    /// Choose the columns or keys.
    Columns,
    /// Say whether cells are quoted.
    Quoting,
    /// Choose the sheet.
    Sheet,
    /// Name the file's languages.
    Languages,
    /// Name these languages, in this order.
    TheseLanguages(String),
    /// Name the file's languages, or skip the checks.
    LanguagesOrUnchecked,
    /// Skip the checks that files belong together.
    Unchecked,
    /// Give other files of roles.
    Roles,
    /// Say that word alignments count from 1.
    AlignmentBase,
    /// Split the text at spaces.
    Tokens,
    /// Parse or label the text first.
    Parse,
    /// Name the output's format, or give the file another extension.
    OutputFormat,
    /// Name one output file.
    OneOutput,
    /// Name an output file for each side.
    TwoOutputs,
    /// Use the accurate mode, or another model.
    Model,
    /// Keep less of the input, or give more.
    Kept,
    /// Start again, in place of resuming.
    Restart,
}
