//! Records for people to look at.

pub(crate) mod html;
mod rows;
pub(crate) mod text;
mod wrap;
