//! The small layers that the heads are made of.

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Normalize, NormalizeOptions, Sigmoid, Sum, SumSquareSub, Tanh};

use crate::linear::Linear;
use crate::matrix::{Matrix, add};
use crate::weights::Tensors;
use crate::{Error, Precision};

/// Longer distances between words share one embedding.
const REACH: usize = 24;
pub(crate) const DISTANCES: usize = 2 * REACH + 1;

/// The embedding row for the way from one word to another.
pub(crate) fn distance(from: usize, to: usize) -> usize {
    (to + REACH).saturating_sub(from).min(2 * REACH)
}

/// Layer normalisation.
pub(crate) struct Norm {
    pub(crate) weight: Vec<f32>,
    pub(crate) bias: Vec<f32>,
    pub(crate) epsilon: f32,
}

impl Norm {
    /// PyTorch's default.
    const EPSILON: f32 = 1e-5;

    pub(crate) fn plain(width: usize) -> Self {
        Self { weight: vec![1.0; width], bias: vec![0.0; width], epsilon: Self::EPSILON }
    }

    pub(crate) fn load(tensors: &Tensors<'_>, name: &str, width: usize) -> Result<Self, Error> {
        let weight = tensors.vector(&format!("{name}.weight"), width)?;
        let bias = tensors.vector(&format!("{name}.bias"), width)?;
        Ok(Self { weight, bias, epsilon: Self::EPSILON })
    }

    pub(crate) fn apply(&self, mut x: Matrix) -> Matrix {
        for row in x.rows_mut() {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: 1.0 / (variance + self.epsilon).sqrt(),
                element_scale: Some(&self.weight),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        x
    }

    /// `norm(x + change)`
    pub(crate) fn residual(&self, mut x: Matrix, change: &Matrix) -> Matrix {
        add(&mut x.values, 1.0, &change.values);
        self.apply(x)
    }
}

/// One direction of an LSTM, whose state is half as wide as its input.
struct Lstm {
    input: Linear,
    state: Linear,
}

impl Lstm {
    fn load(
        tensors: &Tensors<'_>,
        name: &str,
        width: usize,
        precision: Precision,
    ) -> Result<Self, Error> {
        let linear = |kind: &str, inputs, precision| {
            let weights = tensors.matrix(&format!("{name}.weight_{kind}_l0"), 2 * width, inputs)?;
            let bias = tensors.vector(&format!("{name}.bias_{kind}_l0"), 2 * width)?;
            Ok::<_, Error>(Linear::new(&weights, bias, precision))
        };
        let state = linear("hh", width / 2, Precision::Float32)?;
        Ok(Self { input: linear("ih", width, precision)?, state })
    }

    /// Visits the rows of `x` in `order`, and writes each state into `y` from `column` on.
    fn run(&self, x: &Matrix, order: impl Iterator<Item = usize>, y: &mut Matrix, column: usize) {
        let size = x.width / 2;
        let inputs = self.input.apply(x);
        let (mut h, mut c) = (Matrix::zeros(1, size), vec![0.0; size]);
        // i, f, g, o = W x + U h;  c = σ(f) c + σ(i) tanh(g);  h = σ(o) tanh(c)
        for at in order {
            let mut gates = self.state.apply(&h).values;
            add(&mut gates, 1.0, &inputs[at]);
            let (i_f, g_o) = gates.split_at_mut(2 * size);
            let (g, o) = g_o.split_at_mut(size);
            Sigmoid {}.map_mut(i_f);
            Sigmoid {}.map_mut(o);
            Tanh {}.map_mut(g);
            let (i, f) = i_f.split_at(size);
            for (((c, i), f), g) in c.iter_mut().zip(i).zip(f).zip(&*g) {
                *c = f * *c + i * g;
            }
            h.values.copy_from_slice(&c);
            Tanh {}.map_mut(&mut h.values);
            h.values.iter_mut().zip(&*o).for_each(|(h, o)| *h *= o);
            y[at][column..column + size].copy_from_slice(&h.values);
        }
    }
}

/// `norm(x + BiLSTM(x))`
pub(crate) struct Context {
    ahead: Lstm,
    back: Lstm,
    norm: Norm,
}

impl Context {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        name: &str,
        width: usize,
        precision: Precision,
    ) -> Result<Self, Error> {
        Ok(Self {
            ahead: Lstm::load(tensors, &format!("{name}.ahead"), width, precision)?,
            back: Lstm::load(tensors, &format!("{name}.back"), width, precision)?,
            norm: Norm::load(tensors, &format!("{name}.norm"), width)?,
        })
    }

    pub(crate) fn apply(&self, x: Matrix) -> Matrix {
        let mut both = Matrix::zeros(x.height(), x.width);
        self.ahead.run(&x, 0..x.height(), &mut both, 0);
        self.back.run(&x, (0..x.height()).rev(), &mut both, x.width / 2);
        self.norm.residual(x, &both)
    }
}

/// `score[i][j] = query(x_i) · key(x_j) / √size + distance[j - i]`
pub(crate) struct Pointer {
    query: Linear,
    key: Linear,
    distance: Vec<f32>,
}

impl Pointer {
    pub(crate) fn load(
        tensors: &Tensors<'_>,
        name: &str,
        width: usize,
        precision: Precision,
    ) -> Result<Self, Error> {
        let linear =
            |part| tensors.linear(&format!("{name}.{part}"), [width, width / 2], precision);
        let distance = tensors.vector(&format!("{name}.distance"), DISTANCES)?;
        Ok(Self { query: linear("query")?, key: linear("key")?, distance })
    }

    pub(crate) fn apply(&self, x: &Matrix) -> Matrix {
        let (query, key) = (self.query.apply(x), self.key.apply(x));
        let scale = 1.0 / (key.width as f32).sqrt();
        let mut scores = Matrix::product(query.view(), key.view().transposed(), scale);
        for (from, row) in scores.rows_mut().enumerate() {
            for (to, score) in row.iter_mut().enumerate() {
                *score += self.distance[distance(from, to)];
            }
        }
        scores
    }
}
