use bincode::config::standard;
use bisrl_crf::{Corpus, Crf, Error, Lattice, Method, Sequence, TrainOptions};

/// Labels count up from the first, which alone has a telling attribute: a value's sign.
fn counting(labels: usize, first: usize, length: usize) -> (Sequence, Vec<usize>) {
    let mut sequence = Sequence::new();
    sequence.push_valued(&[1], &[(2, first as f32 - 0.5)]);
    (1..length).for_each(|_| sequence.push(&[3]));
    (sequence, (first..first + length).map(|label| label % labels).collect())
}

fn corpus(labels: usize) -> Corpus {
    let mut corpus = Corpus::new(labels);
    for index in 0..200 {
        let (mut part, (sequence, gold)) =
            (Corpus::new(labels), counting(labels, index % 2, 2 + index % 23));
        part.push(&sequence, &gold, 1.0).expect("each item has a label");
        corpus.append(part);
    }
    corpus
}

#[test]
fn both_methods_learn_transitions_and_weighted_attributes() {
    for method in [Method::Lbfgs, Method::Adagrad { epochs: 5, rate: 0.3, dropout: 0.05 }] {
        let mut options = TrainOptions::default();
        options.method = method;
        for labels in [3, 10] {
            let crf = Crf::train(&corpus(labels), &options).unwrap();
            for (sequence, gold) in [0, 1].map(|first| counting(labels, first, 12)) {
                assert_eq!(crf.tag(&sequence, &mut Lattice::new()), gold);
            }
        }
    }
}

#[test]
fn threads_do_not_change_the_saved_model() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Crf::train(&corpus(5), &TrainOptions::default()).unwrap())
    });
    let bytes = bincode::serde::encode_to_vec(&one, standard()).unwrap();
    assert_eq!(bincode::serde::decode_from_slice::<Crf, _>(&bytes, standard()).unwrap().0, three);
}

#[test]
fn bad_corpora_are_refused() {
    let (mut corpus, (sequence, _)) = (Corpus::new(2), counting(2, 0, 2));
    assert_eq!(
        corpus.push(&sequence, &[0], 1.0),
        Err(Error::LengthMismatch { items: 2, labels: 1 })
    );
    let train =
        |corpus: &Corpus| Crf::train(corpus, &TrainOptions::default()).unwrap_err().to_string();
    assert_eq!(train(&corpus), "there are no training examples");
    corpus.push(&sequence, &[0, 2], 1.0).unwrap();
    assert_eq!(train(&corpus), "example 1 has class 2, but there are only 2 classes");
}
