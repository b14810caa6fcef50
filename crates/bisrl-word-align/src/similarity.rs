//! Blends a caller's similarities into the likelihood ratios.

use crate::matrix::Matrix;
use crate::ratios::Priors;

/// How fast the ratio grows with each standard deviation of similarity.
const SHARPNESS: f32 = 2.0;
/// What the ratio adds to the table's.
const ADDED: f32 = 0.5;
/// The power of the ratio that scales the sum.
const POWER: f32 = 0.3;

/// Similarities have no scale of their own, so they are standardised, and each is set against its
/// row and its column: `S = exp(k·z) / √(row mean · column mean)`. A word that is close to
/// everything then gains nothing.
pub(crate) fn ratios(rows: usize, columns: usize, at: impl Fn(usize, usize) -> f32) -> Matrix {
    let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let values = || cells().map(|(row, column)| f64::from(at(row, column)));
    let size = (rows * columns) as f64;
    let mean = values().sum::<f64>() / size;
    let deviation = (values().map(|value| (value - mean).powi(2)).sum::<f64>() / size).sqrt();

    let mut result = Matrix::zeros(rows, columns);
    let (mut row_means, mut column_means) = (vec![0.0; rows], vec![0.0; columns]);
    for ((row, column), value) in cells().zip(values()) {
        let score = ((value - mean) / deviation.max(1e-9)).clamp(-6.0, 6.0) as f32;
        let weight = (SHARPNESS * score).exp();
        result.row_mut(row)[column] = weight;
        row_means[row] += weight / columns as f32;
        column_means[column] += weight / rows as f32;
    }
    for (row, column) in cells() {
        result.row_mut(row)[column] /= (row_means[row] * column_means[column]).sqrt();
    }
    result
}

/// `R ← (R + a·n·S) · S^p`: a similarity weighs every link, and proposes those that the table cannot
/// know, by the two words' novelty `n`. Among familiar words it would link function words at random.
pub(crate) fn blend(ratios: &mut Matrix, similar: &Matrix, [source, target]: &[Priors; 2]) {
    for (row, own) in source.novelty.iter().enumerate() {
        for ((ratio, similar), other) in
            ratios.row_mut(row).iter_mut().zip(similar.row(row)).zip(&target.novelty)
        {
            *ratio = (*ratio + ADDED * own * other * similar) * similar.powf(POWER);
        }
    }
}
