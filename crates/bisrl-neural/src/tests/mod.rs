//! Tests on a tiny random encoder. `training/tests` compares the scores with PyTorch's.

mod download;
mod labelling;
mod loading;
mod tiny;
