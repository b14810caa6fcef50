//! The heads that both encoders share. `training/bisrl_train/heads.py` computes the same in PyTorch.

use bisrl_core::Role;

use crate::Error;
use crate::frames::FrameHeads;
use crate::syntax::SyntaxHeads;
use crate::weights::{Labels, Tensors};
use crate::words::WordHeads;

pub(crate) struct Heads {
    pub(crate) roles: Vec<Role>,
    pub(crate) words: WordHeads,
    /// Heads of format 1 give no tags or tree.
    pub(crate) syntax: Option<SyntaxHeads>,
    pub(crate) frames: FrameHeads,
}

impl Heads {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        labels: &Labels,
        width: usize,
    ) -> Result<Self, Error> {
        let words = WordHeads::load(tensors, width)?;
        let syntax = words.finds_nonverbal.then(|| SyntaxHeads::load(tensors, labels, width));
        Ok(Self {
            roles: labels.roles.clone(),
            syntax: syntax.transpose()?,
            frames: FrameHeads::load(tensors, labels.roles.len(), width)?,
            words,
        })
    }
}
