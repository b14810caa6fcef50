//! Memory for matrices, which a thread uses again and again.
//!
//! A network makes and drops hundreds of matrices for a sentence. An allocator hands out the
//! memory that has been free longest, which has left the processor's caches; this hands out the
//! newest, and need not clear it.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

/// The numbers in a cache line.
pub(crate) const LINE: usize = 16;
/// Spare buffers hold a power of two of numbers, below `2^SIZES`.
const SIZES: usize = 18;
/// The spare buffers of one size hold at most so many numbers together.
const MOST_SPARE: usize = 1 << SIZES;

thread_local! {
    static SPARE: RefCell<[Vec<Vec<f32>>; SIZES]> = const { RefCell::new([const { Vec::new() }; SIZES]) };
}

/// Numbers that start on a cache line.
#[derive(Debug)]
pub(crate) struct Buffer {
    numbers: Vec<f32>,
    start: usize,
    length: usize,
}

impl Buffer {
    /// So many numbers of any value, all of which the caller must overwrite.
    pub(crate) fn unset(length: usize) -> Self {
        let size = (length + LINE).next_power_of_two().ilog2() as usize;
        let mut numbers = if size < SIZES {
            let spare = SPARE.try_with(|spare| spare.borrow_mut()[size].pop());
            spare.ok().flatten().unwrap_or_else(|| Vec::with_capacity(1 << size))
        } else {
            Vec::with_capacity(length + LINE)
        };
        let start = numbers.as_ptr().align_offset(LINE * size_of::<f32>()).min(LINE);
        numbers.resize(numbers.len().max(start + length), 0.0);
        // This makes the tests fail if a number is read before it is written.
        if cfg!(test) {
            numbers.fill(f32::NAN);
        }
        Self { numbers, start, length }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let size = self.numbers.capacity().ilog2() as usize;
        _ = SPARE.try_with(|spare| {
            let has_room = |spare: &&mut Vec<_>| spare.len() << size < MOST_SPARE;
            if let Some(spare) = spare.borrow_mut().get_mut(size).filter(has_room) {
                spare.push(std::mem::take(&mut self.numbers));
            }
        });
    }
}

impl Deref for Buffer {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        &self.numbers[self.start..][..self.length]
    }
}

impl DerefMut for Buffer {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.numbers[self.start..][..self.length]
    }
}
