//! Dense rows of numbers.

use std::ops::{Index, IndexMut, Range};
use std::slice::{ChunksExact, ChunksExactMut};

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Softmax};

pub(crate) type View<'a> = rten_tensor::Matrix<'a, f32>;

/// Shapes are checked as the weights load, so a product cannot fail later.
pub(crate) const SHAPES: &str = "the shapes agree";

thread_local! {
    pub(crate) static FLOATS: GemmExecutor = GemmExecutor::new();
}

/// Indexing gives a row. The width is never 0.
#[derive(Debug, Clone)]
pub(crate) struct Matrix {
    pub(crate) width: usize,
    pub(crate) values: Vec<f32>,
}

impl Matrix {
    pub(crate) fn zeros(height: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; height * width] }
    }

    /// Joins slices end to end, and cuts the result into rows.
    pub(crate) fn join<'a>(width: usize, parts: impl IntoIterator<Item = &'a [f32]>) -> Self {
        Self { width, values: parts.into_iter().collect::<Vec<_>>().concat() }
    }

    pub(crate) fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub(crate) fn rows(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    /// The values of a run of rows.
    pub(crate) fn run(&self, rows: Range<usize>) -> &[f32] {
        &self.values[rows.start * self.width..rows.end * self.width]
    }

    pub(crate) fn view(&self) -> View<'_> {
        View::from_data([self.height(), self.width], &self.values[..])
    }

    pub(crate) fn columns(&self, start: usize, count: usize) -> View<'_> {
        self.view().slice((.., start..start + count))
    }

    pub(crate) fn gelu(mut self) -> Self {
        Gelu {}.map_mut(&mut self.values);
        self
    }

    pub(crate) fn softmax(mut self) -> Self {
        self.rows_mut().for_each(softmax);
        self
    }

    /// `scale · a b`
    pub(crate) fn product(a: View<'_>, b: View<'_>, scale: f32) -> Self {
        use rten_tensor::MatrixLayout;
        let mut result = Self::zeros(a.rows(), b.cols());
        FLOATS.with(|gemm| {
            // Unpacked, a single row takes a path whose rounding depends on the thread count.
            let packed = (a.rows() == 1).then(|| gemm.prepack_b(b));
            let b = packed.as_ref().map_or(GemmInputB::Unpacked(b), GemmInputB::Packed);
            let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
            gemm.gemm(&mut result.values, GemmInputA::Unpacked(a), b, options).expect(SHAPES);
        });
        result
    }
}

impl Index<usize> for Matrix {
    type Output = [f32];

    #[inline]
    fn index(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}

impl IndexMut<usize> for Matrix {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }
}

/// `sum += scale · x`
#[inline]
pub(crate) fn add(sum: &mut [f32], scale: f32, x: &[f32]) {
    sum.iter_mut().zip(x).for_each(|(sum, x)| *sum += scale * x);
}

pub(crate) fn softmax(x: &mut [f32]) {
    Softmax::new_mut(x).dispatch();
}
