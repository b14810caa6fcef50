//! What training learns, and a model file holds.

use bisrl_core::Role;
use serde::{Deserialize, Serialize};

use crate::lexicon::Lexicon;
use crate::parameters::Trained;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Model {
    pub(crate) lexicon: Lexicon,
    pub(crate) roles: Vec<Role>,
    pub(crate) dependency: Trained,
    pub(crate) chunk: Trained,
}
