use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use bisrl_maxent::{Batch, Weights};

/// Rows of every density, whose features are their positions.
fn random_rows(classes: usize, count: u64) -> Vec<(u64, Vec<f32>)> {
    let mut random = fastrand::Rng::with_seed(classes as u64);
    let row = |feature| {
        let (density, size) = (random.f32().powi(4), random.f32() * 8.0);
        let weight = |_| if random.f32() < density { (random.f32() - 0.5) * size } else { 0.0 };
        (feature, (0..classes).map(weight).collect())
    };
    (0..count).map(row).collect()
}

fn scores(weights: &Weights, features: &[u64]) -> Vec<f32> {
    let mut scores = vec![0.0; weights.classes()];
    weights.add_scores(features, &mut scores);
    scores
}

#[test]
fn every_layout_returns_its_rows_and_their_sums() {
    for classes in [1, 2, 6, 7, 8, 9, 33, 50, 254, 700] {
        let rows = random_rows(classes, 300);
        let weights = Weights::from_rows(classes, rows.clone(), 0.0);
        let mut total = vec![0.0; classes];
        for (feature, row) in &rows {
            for (class, found) in scores(&weights, &[*feature]).into_iter().enumerate() {
                assert!((found - row[class]).abs() <= 4.0 / 250.0, "{classes} classes");
                total[class] += found;
            }
        }
        let together = scores(&weights, &(0..300).collect::<Vec<_>>());
        assert!(together.iter().zip(total).all(|(a, b)| (a - b).abs() < 1e-3), "{classes} classes");
    }
}

#[test]
fn a_batch_gives_each_item_the_scores_that_it_has_alone() {
    let (mut random, mut batch) = (fastrand::Rng::with_seed(1), Batch::new());
    for classes in [1, 4, 8, 18, 35, 100, 700] {
        let weights = Weights::from_rows(classes, random_rows(classes, 300), 0.0);
        let items =
            [3, 0, 64, 200, 1].map(|size| Vec::from_iter((0..size).map(|_| random.u64(..400))));
        items.iter().for_each(|item| batch.push(item));
        assert!(batch.items().eq(&items));
        assert_eq!(
            weights.score_batch(&mut batch),
            items.map(|item| scores(&weights, &item)).concat()
        );
    }
}

#[test]
fn long_sums_of_the_largest_weight_do_not_overflow() {
    for classes in [1, 4, 20] {
        let weights = Weights::from_rows(classes, [(7, vec![-2.0; classes])], 0.0);
        assert!(scores(&weights, &[7; 1000]).iter().all(|score| (score + 2000.0).abs() < 0.01));
    }
}

#[test]
fn unknown_features_are_seldom_mistaken() {
    let weights = Weights::from_rows(1, (0..50_000).map(|feature| (feature, [1.0])), 0.0);
    assert_eq!(scores(&weights, &(0..50_000).collect::<Vec<_>>())[0].round(), 50_000.0);
    assert!(scores(&weights, &(50_000..250_000).collect::<Vec<_>>())[0] < 30.0);
    assert!(weights.byte_size() < 4 * 50_000);
}

#[test]
fn small_and_unusable_weights_are_dropped() {
    let rows = [(1, [0.05, 1.0]), (2, [f32::NAN, 0.09]), (1, [0.5, 0.5])];
    let weights = Weights::from_rows(2, rows, 0.1);
    assert_eq!((weights.len(), scores(&weights, &[1, 2])), (1, vec![0.0, 1.0]));
    assert_eq!(scores(&Weights::from_rows(9, [(1, [0.0])], 0.0), &[0, 1]), [0.0; 9]);
}

#[test]
fn the_order_of_rows_does_not_matter() {
    let rows = random_rows(40, 200);
    let backwards = Weights::from_rows(40, rows.iter().cloned().rev(), 0.0);
    assert_eq!(Weights::from_rows(40, rows, 0.0), backwards);
}

#[test]
fn damaged_tables_are_refused_or_harmless() {
    let weights = Weights::from_rows(40, random_rows(40, 30), 0.0);
    let bytes = encode_to_vec(&weights, standard()).unwrap();
    let decode =
        |bytes: &[u8]| decode_from_slice::<Weights, _>(bytes, standard().with_limit::<65536>());
    assert_eq!(decode(&bytes).unwrap().0, weights);
    let mut refused = 0;
    for (place, value) in
        (0..bytes.len()).flat_map(|place| [0, 127, 254, 255].map(|value| (place, value)))
    {
        let mut bytes = bytes.clone();
        bytes[place] = value;
        match decode(&bytes) {
            Ok((weights, _)) => assert!(
                scores(&weights, &Vec::from_iter(0..30)).iter().all(|score| score.is_finite())
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
