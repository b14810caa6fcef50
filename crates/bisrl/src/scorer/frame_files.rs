//! What the frame files say of a roleset's roles, which the networks know only from examples.

use bisrl_core::{Candidate, Role};

/// What a role loses, in log odds, if it does not suit the roleset. The roleset may be wrong, so
/// the role stays possible.
const UNSUITED: f32 = 3.0;

/// Lowers the numbered roles that a roleset lacks. Where it has one for the extent, as *rise* has
/// `A2`, that role takes the odds of `AM-EXT`. The best role stays first.
///
/// `roles` are as [`Rolesets::roles`](bisrl_core::Rolesets::roles) gives them. Without function
/// tags they come from a corpus, and may be incomplete, so then nothing changes.
pub(super) fn fit_to_roleset(candidate: &mut Candidate, roles: &str) {
    if !roles.contains('-') {
        return;
    }
    let listed = || roles.split(' ').map(|role| role.split_once('-').unwrap_or((role, "")));
    let mut extent = None;
    for (role, score) in &mut candidate.scores {
        if role.is_core() && listed().all(|(number, _)| number != &role.as_str()[1..]) {
            *score -= UNSUITED;
        } else if role.as_str() == "AM-EXT"
            && let Some((number, _)) = listed().rfind(|&(_, function)| function == "EXT")
        {
            extent = Some((Role::new(&format!("A{number}")), *score));
            *score -= UNSUITED;
        }
    }
    if let Some((numbered, odds)) = extent {
        match candidate.scores.iter_mut().find(|(role, _)| *role == numbered) {
            Some((_, score)) => *score = (score.exp() + odds.exp()).ln(),
            None => candidate.scores.push((numbered, odds)),
        }
    }
    candidate.scores.sort_by(|a, b| b.1.total_cmp(&a.1));
}

#[cfg(test)]
mod tests {
    use bisrl_core::Span;

    use super::*;

    fn fitted(scores: &[(&str, f32)], roles: &str) -> String {
        let scores = scores.iter().map(|&(role, score)| (role.into(), score)).collect();
        let mut candidate = Candidate::new(Span::word(0), 0, scores);
        fit_to_roleset(&mut candidate, roles);
        let written = candidate.scores.iter().map(|(role, score)| format!("{role} {score:.1}"));
        Vec::from_iter(written).join(", ")
    }

    #[test]
    fn a_numbered_role_that_the_frame_file_lacks_is_lowered() {
        let scores = [("A0", 2.0), ("A1", 1.0), ("AM-EXT", 0.0)];
        assert_eq!(fitted(&scores, "1-PPT 2"), "A1 1.0, AM-EXT 0.0, A0 -1.0");
        for from_corpus in ["1 2", ""] {
            assert_eq!(fitted(&scores, from_corpus), "A0 2.0, A1 1.0, AM-EXT 0.0");
        }
    }

    #[test]
    fn a_numbered_extent_takes_the_odds_of_the_modifier() {
        assert_eq!(fitted(&[("AM-EXT", 1.0)], "1-PPT 2-EXT"), "A2 1.0, AM-EXT -2.0");
        assert_eq!(fitted(&[("AM-EXT", 1.0), ("A2", 1.0)], "1-PPT 2-EXT"), "A2 1.7, AM-EXT -2.0");
    }
}
