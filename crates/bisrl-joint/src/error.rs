use bisrl_core::{Correspondence, Role, ScoredFrame, Span};
use dd_core::MAX_SCORE;

/// Why candidates could not be decoded. Candidates and correspondences count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A score is NaN or above 10⁹. One below −10⁹ is no error: it rules the role out.
    #[error(
        "candidate {candidate} of the predicate at word {predicate} has the score {score} for \
         {role}; a score is a number up to 1e9"
    )]
    InvalidScore {
        /// The predicate's word.
        predicate: usize,
        /// The candidate's place.
        candidate: usize,
        /// The role.
        role: Role,
        /// Its score.
        score: f32,
    },
    /// A candidate has no words.
    #[error("candidate {candidate} of the predicate at word {predicate} has the empty span {span}")]
    EmptySpan {
        /// The predicate's word.
        predicate: usize,
        /// The candidate's place.
        candidate: usize,
        /// Its span.
        span: Span,
    },
    /// A correspondence does not fit the two frames.
    #[error("correspondence {index} {cause}")]
    InvalidCorrespondence {
        /// The correspondence's place.
        index: usize,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// The agreement weight is negative or not finite.
    #[error("the agreement weight is {0}, but must be a finite number from 0 up")]
    InvalidAgreement(f32),
    /// The solver refused its options, or failed.
    #[error(transparent)]
    Solver(#[from] dd_core::Error),
}

fn is_score(score: f64) -> bool {
    score <= MAX_SCORE
}

pub(crate) fn check_frame(frame: &ScoredFrame) -> Result<(), Error> {
    let predicate = frame.predicate;
    for (index, candidate) in frame.candidates.iter().enumerate() {
        if candidate.span.is_empty() && !frame.fixed {
            return Err(Error::EmptySpan { predicate, candidate: index, span: candidate.span });
        }
        if let Some((role, score)) = candidate.scores.iter().find(|(_, s)| !is_score((*s).into())) {
            let (role, score) = (role.clone(), *score);
            return Err(Error::InvalidScore { predicate, candidate: index, role, score });
        }
    }
    Ok(())
}

pub(crate) fn check_pair(
    frames: [&ScoredFrame; 2],
    correspondences: &[Correspondence],
    agreement: f32,
) -> Result<(), Error> {
    if !(agreement.is_finite() && agreement >= 0.0) {
        return Err(Error::InvalidAgreement(agreement));
    }
    frames.into_iter().try_for_each(check_frame)?;
    correspondences.iter().enumerate().try_for_each(|(index, pair)| {
        let fault = fault(frames, pair, agreement.into());
        fault.map_or(Ok(()), |cause| Err(Error::InvalidCorrespondence { index, cause }))
    })
}

fn fault(frames: [&ScoredFrame; 2], pair: &Correspondence, agreement: f64) -> Option<&'static str> {
    let (Some(source), Some(target)) =
        (frames[0].candidates.get(pair.source), frames[1].candidates.get(pair.target))
    else {
        return Some("names a candidate that its frame does not have");
    };
    let fits = |len: usize| len == 0 || len == source.scores.len() * target.scores.len();
    let is_reward = |&reward: &f32| reward <= 0.0 || is_score(f64::from(reward) * agreement);
    if !fits(pair.rewards.len()) || !fits(pair.consistent.len()) {
        Some("has a table without one entry for each pair of roles")
    } else if !pair.rewards.iter().all(is_reward) {
        Some("has a reward that, times the agreement weight, is not a number up to 1e9")
    } else if !pair.overlap.is_finite() {
        Some("has an overlap that is not a finite number")
    } else {
        None
    }
}
