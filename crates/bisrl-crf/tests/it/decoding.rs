use bisrl_crf::{Crf, Error, Lattice};
use bisrl_maxent::Weights;

fn crf(labels: usize, transitions: &[f32]) -> Result<Crf, Error> {
    Crf::new(Weights::from_rows(labels, [(0, [0.0])], 0.0), transitions)
}

/// A random CRF and lattice, and every labelling with its score.
fn enumerate(labels: usize, length: usize) -> (Crf, Lattice, Vec<(Vec<usize>, f64)>) {
    let mut random = fastrand::Rng::with_seed((labels * 10 + length) as u64);
    let mut draw = |count| (0..count).map(|_| random.f32() * 6.0 - 3.0).collect::<Vec<_>>();
    let (transitions, emissions) = (draw(labels * labels), draw(length * labels));
    let (crf, mut lattice) =
        (crf(labels, &transitions).expect("the transitions fit"), Lattice::new());
    crf.reset(length, &mut lattice);
    for (item, row) in emissions.chunks(labels).enumerate() {
        lattice.emissions_mut(item).copy_from_slice(row);
    }
    let labelling = |code: usize| {
        let path: Vec<usize> =
            (0..length).map(|item| code / labels.pow(item as u32) % labels).collect();
        let states = path.iter().enumerate().map(|(item, label)| emissions[item * labels + label]);
        let steps = path.windows(2).map(|pair| transitions[pair[0] * labels + pair[1]]);
        let score = states.chain(steps).map(f64::from).sum();
        (path, score)
    };
    (crf, lattice, (0..labels.pow(length as u32)).map(labelling).collect())
}

const SHAPES: [(usize, usize); 9] =
    [(3, 0), (3, 1), (1, 3), (3, 3), (4, 6), (6, 4), (13, 3), (17, 3), (35, 3)];

#[test]
fn viterbi_finds_the_best_of_all_labellings() {
    for (labels, length) in SHAPES {
        let (crf, mut lattice, all) = enumerate(labels, length);
        let best = all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert_eq!(crf.viterbi(&mut lattice), best.0);
    }
}

#[test]
fn marginals_are_sums_over_all_labellings() {
    for (labels, length) in SHAPES {
        let (crf, mut lattice, all) = enumerate(labels, length);
        let total: f64 = all.iter().map(|(_, score)| score.exp()).sum();
        let marginals = crf.marginals(&mut lattice);
        assert!((marginals.log_partition() - total.ln()).abs() < 1e-4);
        let check = |found: f32, holds: &dyn Fn(&[usize]) -> bool| {
            let sum: f64 =
                all.iter().filter(|(path, _)| holds(path)).map(|(_, score)| score.exp()).sum();
            assert!(
                (f64::from(found) - sum / total).abs() < 1e-5,
                "{labels} labels, {length} items"
            );
        };
        for start in 0..length {
            for label in 0..=labels {
                check(marginals.token(start, label), &|path| path[start] == label);
            }
            check(marginals.run(start, [2, 0]), &|path| path[start..].starts_with(&[2, 0]));
            for end in start + 1..=length {
                check(marginals.span(start, end, 1, 2), &|path| {
                    path[start] == 1
                        && path[start + 1..end].iter().all(|&label| label == 2)
                        && path.get(end) != Some(&2)
                });
            }
        }
    }
}

#[test]
fn spans_stop_at_the_floor() {
    let (crf, mut lattice) = (crf(2, &[0.0; 4]).unwrap(), Lattice::new());
    crf.reset(10, &mut lattice);
    let spans: Vec<_> = crf.marginals(&mut lattice).spans_from(3, 0, 1, 0.1).collect();
    assert_eq!(spans, [(4, 0.25), (5, 0.125), (6, 0.0625)]);
}

#[test]
fn long_sequences_with_forbidden_steps_stay_exact() {
    let (crf, mut lattice) =
        (crf(2, &[f32::NEG_INFINITY, 5.0, 5.0, f32::NEG_INFINITY]).unwrap(), Lattice::new());
    crf.reset(10_000, &mut lattice);
    lattice.emissions_mut(0)[0] = f32::NEG_INFINITY;
    assert!(crf.viterbi(&mut lattice).chunks(2).all(|pair| pair == [1, 0]));
    let marginals = crf.marginals(&mut lattice);
    assert!(marginals.token(9_999, 0) > 0.999);
    assert!((marginals.log_partition() - 5.0 * 9_999.0).abs() < 0.01);
}

#[test]
fn unusable_input_does_not_panic() {
    assert_eq!(crf(2, &[0.0; 3]), Err(Error::BadTransitions));
    assert_eq!(crf(1, &[f32::NAN]), Err(Error::BadTransitions));
    let (three, mut lattice, _) = enumerate(3, 3);
    lattice.emissions_mut(1).fill(f32::NAN);
    assert!(lattice.emissions_mut(3).is_empty());
    assert!(three.viterbi(&mut lattice).iter().all(|&label| label < 3));
    assert!((0.0..=1.0).contains(&three.marginals(&mut lattice).token(1, 0)));
    assert!(enumerate(6, 1).0.viterbi(&mut lattice).is_empty());
}
