//! Tests of the public API.

mod decoding;
mod training;
