//! Scores of arcs and of their relations, from the encoder's view of each word.
//!
//! Word 0 is the root.

use bisrl_maxent::vectorised;
use bisrl_nn::add_scaled;
use bisrl_nn::train::{FixedMatrix, multiply};

use super::BLOCK;

/// The width of a word's view, which has the parts below.
pub(super) const VIEW: usize = 256;
pub(super) type View = [f32; VIEW];

/// What the word looks for in a head, and what it offers as one.
const MATCH: usize = 48;
const QUERY: usize = 0;
const KEY: usize = MATCH;
/// How much it likes a head at each of 32 distances.
const DISTANCE: usize = 2 * MATCH;
/// What it says of the relation as a dependent, and as a head.
const AS_DEPENDENT: usize = 2 * BLOCK;
const AS_HEAD: usize = 3 * BLOCK;

/// Keeps the products of queries and keys near 1 at the start of training.
const SCALE: f32 = 0.5;

/// The width of what relations are told from: a hidden layer, then the distance.
pub(super) const ARC: usize = 2 * BLOCK;

#[inline(always)]
fn part<const N: usize>(view: &View, start: usize) -> [f32; N] {
    let mut part = [0.0; N];
    part.copy_from_slice(&view[start..start + N]);
    part
}

#[inline(always)]
fn add_to<const N: usize>(view: &mut View, start: usize, part: &[f32; N], scale: f32) {
    if let Some(sums) = view[start..].first_chunk_mut::<N>() {
        add_scaled(sums, part, scale);
    }
}

/// Which of 32 ranges the way from a word to its head falls in.
#[inline(always)]
fn distance(word: usize, head: usize) -> usize {
    // Up to 7 each distance has its own range; then there are three for each doubling.
    const RANGES: [u8; 49] = {
        let (mut ranges, mut apart) = ([0; 49], 0_u32);
        while apart < 49 {
            ranges[apart as usize] = if apart < 8 { apart } else { apart.pow(3).ilog2() - 1 } as u8;
            apart += 1;
        }
        ranges
    };
    let range = usize::from(RANGES[word.abs_diff(head).min(48)]);
    if head == 0 { 0 } else { range + 16 * usize::from(head < word) }
}

/// `scores[w · n + h] = query(w) · key(h) + liking(w, distance(w, h))`
pub(super) fn arc_scores(views: &[View]) -> Vec<f32> {
    let mut scores = vec![0.0; views.len() * views.len()];
    for (block, heads) in views.chunks(BLOCK).enumerate() {
        let (mut keys, mut products) =
            (FixedMatrix::<BLOCK>::zeros(MATCH), FixedMatrix::zeros(views.len()));
        for (k, row) in keys.iter_mut().enumerate() {
            row.iter_mut().zip(heads).for_each(|(key, head)| *key = head[KEY + k] * SCALE);
        }
        multiply(views, &keys, &mut products);
        for (word, products) in products.iter().enumerate() {
            for (head, product) in (block * BLOCK..views.len()).zip(products) {
                scores[word * views.len() + head] =
                    product + views[word][DISTANCE + distance(word, head)];
            }
        }
    }
    scores
}

/// Adds to the views' gradients, given those of one word's arc scores.
pub(super) fn arc_gradient(views: &[View], word: usize, amounts: &[f32], sums: &mut [View]) {
    vectorised(
        #[inline(always)]
        || {
            let (query, mut for_query) = (part::<MATCH>(&views[word], QUERY), [0.0; MATCH]);
            for (head, &amount) in amounts.iter().enumerate().filter(|(_, a)| **a != 0.0) {
                add_scaled(&mut for_query, &part::<MATCH>(&views[head], KEY), amount * SCALE);
                add_to(&mut sums[head], KEY, &query, amount * SCALE);
                sums[word][DISTANCE + distance(word, head)] += amount;
            }
            add_to(&mut sums[word], QUERY, &for_query, 1.0);
        },
    );
}

/// What the relation of an arc is told from.
pub(super) fn describe_arc(views: &[View], word: usize, head: usize) -> [f32; ARC] {
    let mut arc = [0.0; ARC];
    for k in 0..BLOCK {
        arc[k] = (views[word][AS_DEPENDENT + k] + views[head][AS_HEAD + k]).max(0.0);
    }
    arc[BLOCK + distance(word, head)] = 1.0;
    arc[BLOCK + 32 + usize::from(head < word)] = 1.0;
    arc
}

/// Adds to the views' gradients, given that of an arc's description.
pub(super) fn relation_gradient(
    arc: &[f32; ARC],
    gradient: &[f32; ARC],
    [word, head]: [usize; 2],
    sums: &mut [View],
) {
    let mut hidden = [0.0; BLOCK];
    for k in 0..BLOCK {
        hidden[k] = gradient[k] * f32::from(arc[k] > 0.0);
    }
    add_to(&mut sums[word], AS_DEPENDENT, &hidden, 1.0);
    add_to(&mut sums[head], AS_HEAD, &hidden, 1.0);
}
