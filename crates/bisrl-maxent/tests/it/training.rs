use bisrl_maxent::{Binary, Error, Examples, Method, Multiclass, TrainOptions, softmax};

const ADAGRAD: Method = Method::Adagrad { epochs: 5, rate: 0.2, dropout: 0.1 };

fn options(method: Method, variance: f64) -> TrainOptions {
    let mut options = TrainOptions::default();
    (options.method, options.variance, options.tolerance, options.prune) =
        (method, variance, 1e-8, 0.0);
    options
}

/// Feature `c` gives class `c` away; the others are noise, common and rare.
fn noisy(classes: usize, count: usize) -> Examples {
    let (mut random, mut examples) = (fastrand::Rng::with_seed(3), Examples::new(classes));
    for _ in 0..count {
        let class = random.usize(..classes);
        examples.push(&[class as u64, random.u64(100..110), random.u64(200..20_000)], class, 1.0);
    }
    examples
}

#[test]
fn without_a_prior_probabilities_are_relative_frequencies() {
    let mut examples = Examples::new(3);
    for (class, weight) in [1.0, 2.0, 5.0].into_iter().enumerate() {
        examples.push(&[9], class, weight);
    }
    let model = Multiclass::train(&examples, &options(Method::Lbfgs, f64::INFINITY)).unwrap();
    let mut found = [f32::NAN; 3];
    model.scores(&[9], &mut found);
    softmax(&mut found);
    let expected = [0.125, 0.25, 0.625f32];
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.003), "{found:?}");
    let entropy: f32 = expected.iter().map(|p| -p * p.ln()).sum();
    assert!((model.objective() - 8.0 * f64::from(entropy)).abs() < 1e-4);
}

#[test]
fn the_prior_balances_the_data() {
    // The optimum has w / variance = 1 − p, so this variance gives p = 3/4 and w = ln 3.
    let mut examples = Examples::new(2);
    examples.push(&[1], 1, 1.0);
    let model = Binary::train(&examples, &options(Method::Lbfgs, 4.0 * 3f64.ln())).unwrap();
    assert!((model.probability(&[1]) - 0.75).abs() < 1e-3);
    assert_eq!(model.log_odds(&[2]), 0.0);
}

#[test]
fn both_methods_learn_for_any_number_of_classes() {
    for method in [Method::Lbfgs, ADAGRAD] {
        for classes in [2, 3, 7, 20, 70] {
            let model = Multiclass::train(&noisy(classes, 1000), &options(method, 1.0)).unwrap();
            assert!((0..classes).all(|class| model.best(&[class as u64, 100]) == class));
        }
        let model = Binary::train(&noisy(2, 1000), &options(method, 1.0)).unwrap();
        assert!(model.probability(&[0, 100]) < 0.1 && model.probability(&[1, 100]) > 0.9);
    }
}

#[test]
fn threads_do_not_change_the_model() {
    let examples = noisy(8, 30_000);
    let mut options = TrainOptions::default();
    options.iterations = 8;
    let train = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Multiclass::train(&examples, &options).unwrap())
    };
    assert_eq!(train(1), train(3));
}

#[test]
fn a_value_of_two_is_a_feature_given_twice() {
    let (mut twice, mut valued, mut last) = (Examples::new(2), Examples::new(2), Examples::new(2));
    twice.push(&[1], 0, 1.0);
    twice.push(&[1, 2, 2], 1, 1.0);
    valued.push(&[1], 0, 1.0);
    last.push_valued(&[1], &[(2, 2.0)], 1, 1.0);
    valued.append(last);
    let objective =
        |examples| Binary::train(examples, &options(Method::Lbfgs, 1.0)).unwrap().objective();
    assert!((objective(&twice) - objective(&valued)).abs() < 1e-5);
}

#[test]
fn rare_features_are_left_out() {
    let mut examples = Examples::new(2);
    examples.push(&[1, 2], 1, 1.0);
    examples.push(&[1], 1, 1.0);
    let mut options = TrainOptions::default();
    options.min_count = 2;
    let model = Binary::train(&examples, &options).unwrap();
    assert!(model.log_odds(&[1]) > 0.0 && model.log_odds(&[2]) == 0.0);
    options.min_count = 3;
    assert!(Binary::train(&examples, &options).unwrap().weights().is_empty());
}

#[test]
fn bad_input_is_named() {
    let train = |class, weight, variance| {
        let mut examples = Examples::new(2);
        examples.push(&[1], class, weight);
        Binary::train(&examples, &options(Method::Lbfgs, variance)).unwrap_err()
    };
    assert_eq!(train(2, 1.0, 1.0), Error::ClassOutOfRange { example: 0, class: 2, classes: 2 });
    assert_eq!(train(0, f32::NAN, 1.0), Error::BadWeight(0));
    assert_eq!(train(0, 1.0, 0.0), Error::BadOption("variance"));
    let default = TrainOptions::default();
    assert_eq!(Multiclass::train(&Examples::new(3), &default), Err(Error::NoExamples));
    assert_eq!(Binary::train(&noisy(3, 5), &default), Err(Error::ClassCount(3)));
}
