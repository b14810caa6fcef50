use bisrl_maxent::lbfgs::{Options, Stop, minimize};

/// `1 + Σ (i + 1) (x[i] − i)² / 2`
fn bowl(point: &[f32], gradient: &mut [f32]) -> f64 {
    let mut value = 1.0;
    for (index, (x, slope)) in point.iter().zip(gradient).enumerate() {
        let offset = x - index as f32;
        *slope = (index + 1) as f32 * offset;
        value += f64::from(*slope * offset) / 2.0;
    }
    value
}

#[test]
fn finds_the_bottom_of_an_uneven_bowl() {
    let mut point = [0.0; 40];
    let outcome = minimize(&mut point, &Options::default(), bowl);
    assert_eq!(outcome.stop, Stop::Converged);
    for (index, x) in point.iter().enumerate() {
        assert!((x - index as f32).abs() < 0.01, "{index}: {x}");
    }
}

#[test]
fn says_when_the_iterations_ran_out() {
    let mut options = Options::default();
    options.iterations = 2;
    let outcome = minimize(&mut [0.0; 40], &options, bowl);
    assert_eq!((outcome.stop, outcome.iterations), (Stop::IterationLimit, 2));
}

#[test]
fn stays_put_on_a_function_that_is_not_a_number() {
    let mut point = [1.0];
    let outcome = minimize(&mut point, &Options::default(), |_, gradient| {
        gradient.fill(f32::NAN);
        f64::NAN
    });
    assert_eq!((outcome.stop, point), (Stop::Stalled, [1.0]));
}
