//! Records for people to look at.

pub(crate) mod explanation;
pub(crate) mod findings;
pub(crate) mod html;
mod rows;
mod screen;
pub(crate) mod summary;
pub(crate) mod text;
mod wrap;
