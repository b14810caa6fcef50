use bisrl_core::{Candidate, Correspondence, Frame, ScoredFrame};
use bisrl_joint::{DecodedPair, Decoder, Objective, Solver};
use proptest::collection::vec;
use proptest::prelude::*;
use test_support::for_all;

use crate::{candidate, decoder};

const OBJECTIVES: [Objective; 3] = [Objective::Joint, Objective::Yang, Objective::Zhuang];

/// For each candidate, the place of its role.
type Choice = Vec<Option<usize>>;

#[derive(Debug)]
struct Case {
    frames: [ScoredFrame; 2],
    pairs: Vec<Correspondence>,
}

/// A frame of up to four candidates with up to three roles each. A candidate's head is its place.
fn frames(predicate: usize, score: BoxedStrategy<f32>) -> impl Strategy<Value = ScoredFrame> {
    const ROLES: [&str; 6] = ["A0", "A1", "AM-TMP", "C-A1", "C-AM-TMP", "C-V"];
    let roles = |n: usize| prop::sample::subsequence(&ROLES[..n], 0..=3).prop_shuffle();
    let roles = prop_oneof![2 => roles(4), 1 => roles(6)];
    let candidates = vec((0..8usize, 1..=2usize, roles, vec(score, 3)), 0..=4);
    (candidates, prop::bool::weighted(0.125)).prop_map(move |(candidates, fixed)| {
        let candidates =
            candidates.into_iter().enumerate().map(|(place, (start, n, roles, scores))| {
                let scores: Vec<_> = roles.into_iter().zip(scores).collect();
                let mut candidate = candidate(start, start + n, &scores);
                candidate.head = place;
                candidate
            });
        let mut frame = ScoredFrame::new(predicate, "go.01", candidates.collect());
        frame.fixed = fixed;
        frame
    })
}

/// Half of the cases have whole scores, so that ties are common.
fn cases() -> impl Strategy<Value = Case> {
    let scored = |score: BoxedStrategy<f32>| {
        // For any two candidates: their overlap, and a reward and a consistency for any two roles.
        let pair = (0.0..1.0f32, vec((score.clone(), prop::bool::weighted(0.67)), 9));
        (frames(3, score.clone()), frames(4, score), vec(prop::option::weighted(0.4, pair), 16))
    };
    let either =
        prop_oneof![scored((-1..=2i8).prop_map(f32::from).boxed()), scored((-2.0..3.0f32).boxed())];
    either.prop_map(|(source, target, pairs)| {
        let pairs = pairs.into_iter().enumerate().filter_map(|(at, pair)| {
            let ((overlap, cells), i, j) = (pair?, at / 4, at % 4);
            let n = source.candidates.get(i)?.scores.len() * target.candidates.get(j)?.scores.len();
            let mut pair = Correspondence::new(i, j, overlap);
            (pair.rewards, pair.consistent) = cells.into_iter().take(n).unzip();
            Some(pair)
        });
        Case { pairs: pairs.collect(), frames: [source, target] }
    })
}

impl Case {
    fn swapped(&self) -> Self {
        let pairs = self.pairs.iter().rev().map(|pair| {
            let rows = self.frames[0].candidates[pair.source].scores.len();
            let columns = self.frames[1].candidates[pair.target].scores.len();
            let cells = (0..rows * columns).map(|cell| cell % rows * columns + cell / rows);
            let mut swapped = Correspondence::new(pair.target, pair.source, pair.overlap);
            swapped.rewards = cells.clone().map(|cell| pair.rewards[cell]).collect();
            swapped.consistent = cells.map(|cell| pair.consistent[cell]).collect();
            swapped
        });
        Self { frames: [self.frames[1].clone(), self.frames[0].clone()], pairs: pairs.collect() }
    }

    fn decode(&self, decoder: &mut Decoder) -> DecodedPair {
        decoder
            .decode_pair(&self.frames[0], &self.frames[1], &self.pairs)
            .expect("the case is valid")
    }

    /// What the two sides earn together, or `None` if Yang's objective forbids them.
    fn agreement(&self, objective: Objective, source: &Choice, target: &Choice) -> Option<f64> {
        let cells = self.pairs.iter().filter_map(|pair| {
            let columns = self.frames[1].candidates[pair.target].scores.len();
            Some((pair, source[pair.source]? * columns + target[pair.target]?))
        });
        let cells: Vec<_> = cells.collect();
        match objective {
            Objective::Yang => cells.iter().all(|(p, cell)| p.consistent[*cell]).then_some(0.0),
            _ => Some(best_matching(&cells)),
        }
    }

    fn optimum(&self, objective: Objective) -> Option<f64> {
        let [source, target] = self.frames.each_ref().map(|frame| all_choices(frame, objective));
        let pairs = source.iter().flat_map(|a| target.iter().map(move |b| (a, b)));
        let totals = pairs.map(|(a, b)| Some(a.1 + b.1 + self.agreement(objective, &a.0, &b.0)?));
        totals.flatten().reduce(f64::max)
    }

    /// The value of a result, whose frames must each be allowed.
    fn value(&self, objective: Objective, decoded: &DecodedPair) -> Option<f64> {
        let source = choice_of(&self.frames[0], &decoded.source);
        let target = choice_of(&self.frames[1], &decoded.target);
        let own = |side, choice| {
            frame_value(&self.frames[side], objective, choice).expect("the frame is allowed")
        };
        Some(own(0, &source) + own(1, &target) + self.agreement(objective, &source, &target)?)
    }
}

fn best_matching(cells: &[(&Correspondence, usize)]) -> f64 {
    let Some((&(first, cell), rest)) = cells.split_first() else { return 0.0 };
    let free = rest.iter().filter(|(p, _)| p.source != first.source && p.target != first.target);
    let with_first = best_matching(&free.copied().collect::<Vec<_>>());
    best_matching(rest).max(with_first + f64::from(first.rewards[cell]))
}

fn frame_value(frame: &ScoredFrame, objective: Objective, choice: &Choice) -> Option<f64> {
    let all = || frame.candidates.iter().zip(choice);
    if frame.fixed {
        return all().all(|(c, role)| *role == c.scores.first().map(|_| 0)).then_some(0.0);
    }
    let chosen: Vec<_> = all().filter_map(|(c, role)| Some((c, &c.scores[(*role)?]))).collect();
    let separate = chosen.iter().enumerate().all(|(index, (a, (role, _)))| {
        let mut before = chosen[..index].iter();
        !a.span.contains(frame.predicate)
            && !before.any(|(b, (r, _))| a.span.overlaps(b.span) || (role.is_core() && role == r))
    });
    let continued = chosen.iter().all(|(later, (role, _))| match role.continues() {
        None => true,
        Some("V") => frame.predicate < later.span.start,
        Some(x) => chosen.iter().any(|(c, (r, _))| r.as_str() == x && c.span < later.span),
    });
    let allowed = match objective {
        Objective::Joint => separate && continued,
        Objective::Yang => all().all(|(c, role)| role.is_some() || c.scores.is_empty()),
        _ => separate,
    };
    let total = |c: &Candidate| c.scores.iter().map(|s| f64::from(s.1).exp()).sum::<f64>();
    let scores = chosen.iter().map(|(c, (_, score))| match objective {
        Objective::Joint => f64::from(*score),
        Objective::Yang => f64::from(*score).exp() / total(c),
        _ => (f64::from(*score).exp() - 1.0) / (total(c) + 1.0),
    });
    allowed.then(|| scores.sum())
}

fn all_choices(frame: &ScoredFrame, objective: Objective) -> Vec<(Choice, f64)> {
    let choices = frame.candidates.iter().fold(vec![Choice::new()], |choices, candidate| {
        let roles = (0..candidate.scores.len()).map(Some).chain([None]);
        roles.flat_map(|role| choices.iter().map(move |c| [&c[..], &[role]].concat())).collect()
    });
    choices.into_iter().filter_map(|c| frame_value(frame, objective, &c).map(|v| (c, v))).collect()
}

fn choice_of(scored: &ScoredFrame, frame: &Frame) -> Choice {
    assert!(frame.arguments.is_sorted_by_key(|argument| argument.span.start));
    let mut choice = vec![None; scored.candidates.len()];
    for argument in &frame.arguments {
        let mut roles = scored.candidates[argument.head].scores.iter();
        assert_eq!(choice[argument.head], None);
        choice[argument.head] = roles.position(|(role, _)| *role == argument.role);
    }
    choice
}

fn close(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-5
}

/// Checks each result against enumeration, and counts those that have an optimum but no proof.
fn count_unproved(objective: Objective, decoder: &mut Decoder, n_cases: u32) -> usize {
    let mut unproved = 0;
    for_all(n_cases, cases(), |case| {
        let decoded = case.decode(decoder);
        let (value, optimum) = (case.value(objective, &decoded), case.optimum(objective));
        if objective == Objective::Yang {
            assert_eq!(decoded.consistent, value.is_some(), "{case:?}");
        }
        assert!(value.is_none_or(|value| decoded.objective < value + 1e-5), "{case:?}");
        if decoded.optimal {
            let optimum = optimum.expect("a proved problem is feasible");
            assert!(
                value.is_some_and(|value| close(value, optimum))
                    && close(decoded.objective, optimum),
                "{case:?}"
            );
        }
        unproved += usize::from(optimum.is_some() && !decoded.optimal);
    });
    unproved
}

#[test]
fn exact_pairs_equal_brute_force() {
    for objective in OBJECTIVES {
        assert_eq!(count_unproved(objective, &mut decoder(objective, Solver::Exact), 3000), 0);
    }
}

#[cfg(feature = "ilp")]
#[test]
fn ilp_pairs_equal_brute_force() {
    for objective in OBJECTIVES {
        assert_eq!(count_unproved(objective, &mut decoder(objective, Solver::Ilp), 300), 0);
    }
}

#[test]
fn subgradient_steps_claim_only_true_optima() {
    for objective in OBJECTIVES {
        assert!(count_unproved(objective, &mut decoder(objective, Solver::Subgradient), 500) < 100);
    }
}

#[test]
fn a_cap_on_work_leaves_the_frames_allowed() {
    for objective in OBJECTIVES {
        let mut decoder = decoder(objective, Solver::Exact);
        decoder.options.max_iterations = Some(1);
        assert!(count_unproved(objective, &mut decoder, 500) > 20);
    }
}

#[test]
fn lone_frames_equal_brute_force() {
    for objective in OBJECTIVES {
        let mut decoder = Decoder::new(bisrl_joint::Options::new(objective));
        for_all(2000, cases(), |Case { frames: [frame, _], .. }| {
            let decoded = decoder.decode(&frame).unwrap();
            let value = frame_value(&frame, objective, &choice_of(&frame, &decoded.frame)).unwrap();
            let optimum = all_choices(&frame, objective).iter().map(|c| c.1).fold(0.0, f64::max);
            assert!(decoded.optimal && close(value, optimum) && close(decoded.objective, optimum));
        });
    }
}

#[test]
fn ties_break_the_same_way_whichever_side_is_the_source() {
    for objective in OBJECTIVES {
        let mut decoder = Decoder::new(bisrl_joint::Options::new(objective));
        for_all(1000, cases(), |case| {
            let (forth, back) = (case.decode(&mut decoder), case.swapped().decode(&mut decoder));
            assert_eq!((forth.source, forth.target), (back.target, back.source), "{case:?}");
        });
    }
}

#[test]
fn without_agreement_each_side_is_as_alone() {
    for objective in OBJECTIVES {
        let mut decoder = decoder(objective, Solver::Exact);
        decoder.options.agreement = 0.0;
        for_all(300, cases(), |case| {
            let pair = case.decode(&mut decoder);
            let alone = case.frames.each_ref().map(|frame| decoder.decode(frame).unwrap().frame);
            assert_eq!([pair.source, pair.target], alone);
        });
    }
}
