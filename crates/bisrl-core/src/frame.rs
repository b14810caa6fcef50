use crate::{Role, Span};

/// A run of words with its role in a [`Frame`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Argument {
    /// The role.
    pub role: Role,
    /// What the role means in its roleset, such as `buyer`, where the model describes rolesets.
    pub meaning: Option<String>,
    /// The words.
    pub span: Span,
    /// The head word.
    pub head: usize,
    /// The probability of this role for this span, from its own language alone.
    pub probability: f32,
    /// Whether projection from the other language recovered the span.
    pub projected: bool,
    /// Whether the other language changed the outcome: alone, this side would have given the
    /// span another role or none.
    pub changed: bool,
    /// The other role that this side alone would have given the span.
    pub changed_from: Option<Role>,
}

impl Argument {
    /// An argument that is certain, as one from a corpus is.
    pub fn new(role: impl Into<Role>, span: Span, head: usize) -> Self {
        let role = role.into();
        Self {
            role,
            meaning: None,
            span,
            head,
            probability: 1.0,
            projected: false,
            changed: false,
            changed_from: None,
        }
    }
}

/// A predicate with its arguments.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The predicate's word. Its later pieces, if any, are arguments with the role `C-V`.
    pub predicate: usize,
    /// The lemma and sense, as in `buy.01`; the sense `XX` is unknown.
    pub roleset: String,
    /// The arguments, from left to right.
    pub arguments: Vec<Argument>,
}

impl Frame {
    /// The frame of this predicate.
    pub fn new(predicate: usize, roleset: impl Into<String>, arguments: Vec<Argument>) -> Self {
        Self { predicate, roleset: roleset.into(), arguments }
    }

    /// The roleset without its sense.
    pub fn lemma(&self) -> &str {
        split_roleset(&self.roleset).0
    }

    /// The roleset's sense, such as `01`; empty if it has none.
    pub fn sense(&self) -> &str {
        split_roleset(&self.roleset).1
    }
}

pub(crate) fn split_roleset(roleset: &str) -> (&str, &str) {
    roleset.rsplit_once('.').unwrap_or((roleset, ""))
}
