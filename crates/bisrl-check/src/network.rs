//! A network with one hidden layer, from features to log odds.

use serde::{Deserialize, Serialize};

/// The most features of anything that is scored.
pub(crate) const INPUTS: usize = 72;
pub(crate) const HIDDEN: usize = 32;

/// Features of about unit size. The first is the bias, and unused ones are 0.
#[derive(Clone)]
pub(crate) struct Features {
    values: [f32; INPUTS],
    len: usize,
}

impl Features {
    pub(crate) fn new() -> Self {
        Self { values: [0.0; INPUTS], len: 0 }.with([1.0])
    }

    pub(crate) fn with<const N: usize>(mut self, values: [f32; N]) -> Self {
        self.values[self.len..][..N].copy_from_slice(&values);
        self.len += N;
        self
    }

    pub(crate) fn with_flags<const N: usize>(self, flags: [bool; N]) -> Self {
        self.with(flags.map(f32::from))
    }

    /// The places and values of the features that are not 0.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = (usize, f32)> {
        self.values[..self.len].iter().copied().enumerate().filter(|&(_, value)| value != 0.0)
    }
}

/// A row of weights for each input, then the row of the output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network(pub(crate) Vec<[f32; HIDDEN]>);

impl Network {
    pub(crate) fn zeros() -> Self {
        Self(vec![[0.0; HIDDEN]; INPUTS + 1])
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.len() == INPUTS + 1 && self.0.as_flattened().iter().all(|weight| weight.abs() < 1e3)
    }

    /// The hidden layer, after its rectifier.
    #[inline]
    pub(crate) fn hidden(&self, features: &Features) -> [f32; HIDDEN] {
        let mut sums = [0.0; HIDDEN];
        for (input, value) in features.active() {
            sums.iter_mut().zip(&self.0[input]).for_each(|(sum, weight)| *sum += value * weight);
        }
        sums.map(|sum| sum.max(0.0))
    }

    pub(crate) fn log_odds(&self, features: &Features) -> f32 {
        self.hidden(features).iter().zip(&self.0[INPUTS]).map(|(unit, weight)| unit * weight).sum()
    }
}
