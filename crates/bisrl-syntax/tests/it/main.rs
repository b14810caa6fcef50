//! Models trained on a few sentences, used as a caller would.

mod annotating;
mod training;
mod treebanks;
mod words;
