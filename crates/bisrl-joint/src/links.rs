//! Pairs the arguments of two decoded frames.

use bisrl_core::{ArgumentLink, Correspondence, ScoredFrame};

use crate::labels::Choice;

/// Every correspondence whose candidates both have a role, by the candidates' places.
pub(crate) fn between_chosen(
    target: &ScoredFrame,
    choices: &[Choice; 2],
    correspondences: &[Correspondence],
) -> Vec<ArgumentLink> {
    let link = |pair: &Correspondence| {
        let (row, column) = (choices[0][pair.source]?, choices[1][pair.target]?);
        let cell = row * target.candidates[pair.target].scores.len() + column;
        let consistent = pair.consistent.get(cell).is_none_or(|&consistent| consistent);
        Some(ArgumentLink::new(pair.source, pair.target, pair.overlap, consistent))
    };
    correspondences.iter().filter_map(link).collect()
}

/// Leaves each argument one link at most, preferring high overlap and then consistent roles, and
/// renumbers the links by the arguments' places. `orders` lists each argument's candidate.
pub(crate) fn match_arguments(links: &mut Vec<ArgumentLink>, orders: &[Vec<usize>; 2]) {
    for link in links.iter_mut() {
        for (end, order) in [&mut link.source, &mut link.target].into_iter().zip(orders) {
            *end = order.iter().take_while(|&candidate| candidate != end).count();
        }
    }
    links.sort_unstable_by(|a, b| {
        let rest = |link: &ArgumentLink| (!link.consistent, link.source, link.target);
        b.overlap.total_cmp(&a.overlap).then_with(|| rest(a).cmp(&rest(b)))
    });
    let mut n_kept = 0;
    for index in 0..links.len() {
        let (source, target) = (links[index].source, links[index].target);
        if links[..n_kept].iter().all(|kept| kept.source != source && kept.target != target) {
            links.swap(n_kept, index);
            n_kept += 1;
        }
    }
    links.truncate(n_kept);
    links.sort_unstable_by_key(|link| link.source);
}
