//! Tests of the public interface: known answers, and random graphs against brute force.

mod cases;
mod properties;
mod random;
