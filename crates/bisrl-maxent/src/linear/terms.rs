//! The rows of weights that an example uses, and how they are laid out.

/// The rows that an example uses.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub(super) rows: &'a [u32],
    /// A value for each row, or nothing if all are 1.
    pub(super) values: &'a [f32],
}

impl<'a> Terms<'a> {
    /// The full rows from `bounds[2 · index]`, and the sparse ones from the next bound.
    #[inline(always)]
    pub(super) fn pair(
        rows: &'a [u32],
        values: &'a [f32],
        bounds: &[usize],
        index: usize,
    ) -> (Self, Self) {
        let terms = |part: usize| {
            let range = bounds[part]..bounds[part + 1];
            Self { rows: &rows[range.clone()], values: values.get(range).unwrap_or(&[]) }
        };
        (terms(2 * index), terms(2 * index + 1))
    }

    /// Calls `visit` with each row and its value. The loop is written twice so that the common
    /// case multiplies by a constant 1.
    #[inline(always)]
    pub(super) fn each(self, mut visit: impl FnMut(usize, f32)) {
        if self.values.is_empty() {
            for &row in self.rows {
                visit(row as usize, 1.0);
            }
        } else {
            for (&row, &value) in self.rows.iter().zip(self.values) {
                visit(row as usize, value);
            }
        }
    }
}

/// The padded length of a full row.
pub(super) fn stride_for(width: usize) -> usize {
    let sizes = [1, 4, 8, 16, 24, 32, 48, 64];
    sizes.into_iter().find(|&size| size >= width).unwrap_or(width.next_multiple_of(32))
}
