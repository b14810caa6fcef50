//! Tests of the public API.

mod lbfgs;
mod math;
mod training;
mod weights;
