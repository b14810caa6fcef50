//! Overlapping windows over a sequence that is too long to see at once.

use bisrl_core::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Window {
    /// What the window sees.
    pub(crate) seen: Span,
    /// What it answers for: the items that are nearer to its middle than to any other's.
    pub(crate) own: Span,
}

/// Windows of `size` items, half a window apart, whose own parts cover `0..count` once, in order.
pub(crate) fn windows(count: usize, size: usize) -> impl Iterator<Item = Window> {
    let (last, stride) = (count.saturating_sub(size), size.div_ceil(2));
    let total = if count == 0 { 0 } else { last.div_ceil(stride) + 1 };
    let start = move |index: usize| (index * stride).min(last);
    let border = move |index: usize| match index {
        0 => 0,
        _ if index == total => count,
        _ => (start(index - 1) + size + start(index)) / 2,
    };
    (0..total).map(move |index| Window {
        seen: Span::new(start(index), count.min(start(index) + size)),
        own: Span::new(border(index), border(index + 1)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_owned_once_and_has_context() {
        for (count, size) in (0..60).flat_map(|count| (1..14).map(move |size| (count, size))) {
            let owned: Vec<_> = windows(count, size).flat_map(|w| w.own.range()).collect();
            assert_eq!(owned, Vec::from_iter(0..count));
            for Window { seen, own } in windows(count, size) {
                assert_eq!(seen.len(), size.min(count));
                let (before, after) = (own.start.saturating_sub(size / 4), own.end + size / 4);
                assert!(seen.covers(Span::new(before, after.min(count))), "{count} {size}");
            }
        }
    }
}
