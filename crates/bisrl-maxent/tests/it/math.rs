use std::collections::HashSet;

use bisrl_maxent::{combine, exp, feature, hash, softmax};

#[test]
fn exp_is_accurate() {
    for step in -6000..6000 {
        let x = step as f32 / 100.0;
        assert!((f64::from(exp(x)) / f64::from(x).exp() - 1.0).abs() < 3e-7, "{x}");
    }
}

#[test]
fn softmax_takes_extreme_scores() {
    let mut scores = [1000.0, f32::NEG_INFINITY, 1000.0 + 3f32.ln()];
    softmax(&mut scores);
    for (found, expected) in scores.into_iter().zip([0.25, 0.0, 0.75]) {
        assert!((found - expected).abs() < 1e-4, "{scores:?}");
    }
}

#[test]
fn similar_inputs_hash_apart() {
    let mut seen = HashSet::new();
    for a in 0..40 {
        assert!(seen.insert(hash(&"\0".repeat(a as usize))));
        assert!(seen.insert(feature(a, [])));
        for b in 0..40 {
            assert!(seen.insert(hash(&format!(
                "{}猫{}",
                "a".repeat(a as usize),
                "a".repeat(b as usize)
            ))));
            assert!(seen.insert(combine(a, b)));
            assert!(seen.insert(feature(a, [b])));
            assert!((0..40).all(|c| seen.insert(feature(a, [b, c]))));
        }
    }
}
