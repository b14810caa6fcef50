//! Records for people to look at.

pub(crate) mod html;
pub(crate) mod text;
