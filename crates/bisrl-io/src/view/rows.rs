//! Sets the frames of a pair side by side.

use bisrl_core::{Argument, Frame, Link, Pair};

/// A frame with the frame that corresponds to it, or alone.
pub(super) struct Block<'a> {
    pub(super) frames: [Option<&'a Frame>; 2],
    pub(super) rows: Vec<Row<'a>>,
}

/// An argument with the argument that corresponds to it, or alone.
pub(super) struct Row<'a> {
    pub(super) arguments: [Option<&'a Argument>; 2],
    pub(super) consistent: bool,
}

/// The source's items in order, each with its partners, then the target's that have none.
fn side_by_side<'a, T, L>(
    [source, target]: [&'a [T]; 2],
    links: &'a [L],
    ends: fn(&L) -> (usize, usize),
) -> Vec<([Option<&'a T>; 2], Option<&'a L>)> {
    let mut links: Vec<&L> = links.iter().collect();
    links.sort_by_key(|link| ends(link));
    let (mut links, mut linked) = (links.into_iter().peekable(), vec![false; target.len()]);
    let mut rows = Vec::new();
    for (at, item) in source.iter().enumerate() {
        let before = rows.len();
        while let Some(link) = links.next_if(|link| ends(link).0 == at) {
            if let Some(partner) = target.get(ends(link).1) {
                linked[ends(link).1] = true;
                rows.push(([Some(item), Some(partner)], Some(link)));
            }
        }
        if rows.len() == before {
            rows.push(([Some(item), None], None));
        }
    }
    let alone = target.iter().zip(linked).filter(|(_, linked)| !linked);
    rows.extend(alone.map(|(item, _)| ([None, Some(item)], None)));
    rows
}

pub(super) fn blocks(pair: &Pair) -> Vec<Block<'_>> {
    let target = pair.target.as_ref().map_or(&[][..], |target| &target.frames);
    let frames = side_by_side([&pair.source.frames, target], &pair.links, |l| (l.source, l.target));
    frames.into_iter().map(|(frames, link)| block(frames, link)).collect()
}

fn block<'a>(frames: [Option<&'a Frame>; 2], link: Option<&'a Link>) -> Block<'a> {
    let arguments = frames.map(|frame| frame.map_or(&[][..], |frame| &frame.arguments));
    let links = link.map_or(&[][..], |link| &link.arguments);
    let rows = side_by_side(arguments, links, |link| (link.source, link.target)).into_iter();
    let rows = rows
        .map(|(arguments, link)| Row { arguments, consistent: link.is_none_or(|l| l.consistent) });
    Block { frames, rows: rows.collect() }
}
