//! Runs the workspace's property tests.

use std::cell::RefCell;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Runs `test` on so many values of a strategy, the same ones every time unless
/// `PROPTEST_RNG_SEED` is set. The test may keep state, such as a solver to reuse or a count of
/// the cases that were hard.
///
/// # Panics
/// If the test panics, with the simplest value found for which it does.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl FnMut(S::Value)) {
    let mut config = Config { cases, failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let test = RefCell::new(test);
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test.borrow_mut()(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_repeat_and_a_failure_shrinks() {
        let values = || {
            let mut values = Vec::new();
            for_all(20, 0..1000, |value| values.push(value));
            values
        };
        assert_eq!((values().len(), values()), (20, values()));
        let failure =
            std::panic::catch_unwind(|| for_all(20, 0..1000, |value| assert!(value < 70)));
        let message = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(message.ends_with("minimal failing input: 70"), "{message}");
    }
}
