//! Treebank brackets, and the files that point into them.

pub(crate) mod brackets;
pub(crate) mod parallel;
pub(crate) mod pointers;
