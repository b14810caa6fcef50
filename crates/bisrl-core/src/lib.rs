//! The vocabulary of bisrl.
