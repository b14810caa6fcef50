use bisrl_core::{Argument, Candidate, Correspondence, Frame, ScoredFrame, Span};
use bisrl_joint::dd_core::ExactSolver;
use bisrl_joint::{Decoder, Error, Objective, Options};
use fastrand::Rng;

use crate::candidate;

fn frame(candidates: impl Into<Vec<Candidate>>) -> ScoredFrame {
    ScoredFrame::new(3, "go.01", candidates.into())
}

fn rewarded(source: usize, target: usize, overlap: f32, rewards: &[f32]) -> Correspondence {
    let mut pair = Correspondence::new(source, target, overlap);
    pair.rewards = rewards.to_vec();
    pair.consistent = rewards.iter().map(|&reward| reward > 0.0).collect();
    pair
}

fn show(frame: &Frame) -> String {
    let arguments = frame.arguments.iter().map(|a| format!("{} {}", a.role, a.span));
    arguments.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_continuation_can_pay_for_the_argument_that_it_continues() {
    let check = |first, expected| {
        let scored = frame([candidate(5, 6, &[("C-A1", 2.0)]), candidate(0, 2, &[("A1", first)])]);
        assert_eq!(show(&Decoder::default().decode(&scored).unwrap().frame), expected);
    };
    check(-1.0, "A1 0..2, C-A1 5..6");
    check(-3.0, "");
}

#[test]
fn rewards_relabel_one_argument_and_recover_another() {
    let source = frame([candidate(4, 5, &[("A1", 6.0)]), candidate(0, 1, &[("A0", 6.0)])]);
    let mut target =
        frame([candidate(0, 2, &[("A2", 1.0), ("A0", 0.5)]), candidate(4, 6, &[("A1", -0.5)])]);
    target.candidates[1].projected = true;
    let pairs = [
        rewarded(0, 1, 0.75, &[1.0]),
        rewarded(1, 1, 0.25, &[0.0]),
        rewarded(1, 0, 1.0, &[0.0, 1.0]),
    ];
    let mut decoder = Decoder::default();
    let decoded = decoder.decode_pair(&source, &target, &pairs).unwrap();
    assert_eq!(show(&decoded.target), "A0 0..2, A1 4..6");
    let [relabelled, recovered] = &decoded.target.arguments[..] else { panic!("two arguments") };
    assert_eq!(relabelled.probability, target.candidates[0].probability(1));
    assert!(recovered.projected && !relabelled.projected);

    let graph = decoder.pair_problem(&source, &target, &pairs).unwrap();
    assert_eq!(
        (ExactSolver::default().solve(graph).unwrap().value(), decoded.objective),
        (14.0, 14.0)
    );
    assert_eq!(
        ExactSolver::default().solve(decoder.problem(&target).unwrap()).unwrap().value(),
        1.0
    );

    decoder.options.agreement = 0.0;
    let apart = decoder.decode_pair(&source, &target, &pairs).unwrap();
    assert_eq!((show(&apart.target).as_str(), apart.consistent), ("A2 0..2", false));
}

#[test]
fn zhuang_drops_the_loser_of_a_conflict_unless_it_has_another_likely_role() {
    let decode = |second: f32| {
        let candidates =
            [candidate(0, 1, &[("A0", 3.0)]), candidate(1, 2, &[("A0", 1.0), ("A2", second)])];
        show(
            &Decoder::new(Options::new(Objective::Zhuang))
                .decode(&frame(candidates))
                .unwrap()
                .frame,
        )
    };
    assert_eq!(decode(-3.0), "A0 0..1");
    assert!(decode(0.5).contains("A2 1..2"));
}

#[test]
fn a_fixed_frame_guides_and_keeps_even_what_breaks_the_constraints() {
    let arguments = [("C-A1", 0, 2), ("A0", 1, 4), ("A0", 5, 6)];
    let arguments =
        arguments.map(|(role, start, end)| Argument::new(role, Span::new(start, end), start));
    let gold = Frame::new(3, "go.02", arguments.to_vec());
    let target = frame([candidate(0, 1, &[("A1", 1.0), ("A0", 0.5)])]);
    for objective in [Objective::Joint, Objective::Yang, Objective::Zhuang] {
        let pairs = [rewarded(2, 0, 1.0, &[0.0, 1.0])];
        let mut decoder = Decoder::new(Options::new(objective));
        let decoded = decoder.decode_pair(&ScoredFrame::fixed(&gold), &target, &pairs).unwrap();
        assert_eq!((&decoded.source, show(&decoded.target).as_str()), (&gold, "A0 0..1"));
    }
}

#[test]
fn yang_takes_steps_of_a_tenth_and_tells_consistent_from_certified() {
    let odds = |a0: f32| frame([candidate(0, 1, &[("A0", a0.ln()), ("A1", (1.0 - a0).ln())])]);
    let pairs = [rewarded(0, 0, 1.0, &[1.0, 0.0, 0.0, 1.0])];
    let mut decoder = Decoder::new(Options::new(Objective::Yang));

    // The target's lead of 0.35 for A1 falls after four steps.
    let decoded = decoder.decode_pair(&odds(0.9), &odds(0.325), &pairs).unwrap();
    assert_eq!((show(&decoded.target).as_str(), decoded.iterations), ("A0 0..1", 5));
    assert!(decoded.consistent && decoded.optimal);

    decoder.options.max_iterations = Some(4);
    let decoded = decoder.decode_pair(&odds(0.9), &odds(0.325), &pairs).unwrap();
    assert_eq!((show(&decoded.target).as_str(), decoded.consistent), ("A1 0..1", false));
    assert!(!decoded.optimal && (decoded.objective - 1.575).abs() < 1e-6);

    // With leads of 0.38 and 0.35 both sides give way at once, to a pair that is not the best.
    decoder.options.max_iterations = None;
    let lenient = [rewarded(0, 0, 1.0, &[1.0, 0.0, 1.0, 1.0])];
    let decoded = decoder.decode_pair(&odds(0.69), &odds(0.325), &lenient).unwrap();
    assert!(decoded.consistent && !decoded.optimal);
}

#[test]
fn bad_input_is_refused() {
    let good = frame([candidate(0, 1, &[("A0", 1.0), ("A1", f32::NEG_INFINITY)])]);
    let mut decoder = Decoder::default();
    assert_eq!(show(&decoder.decode(&good).unwrap().frame), "A0 0..1");
    for score in [f32::NAN, f32::INFINITY, 1e10] {
        let error = decoder.decode(&frame([candidate(0, 1, &[("A0", score)])])).unwrap_err();
        assert!(matches!(error, Error::InvalidScore { predicate: 3, candidate: 0, .. }));
    }
    let error = decoder.decode_pair(&good, &frame([candidate(2, 1, &[])]), &[]).unwrap_err();
    assert_eq!(error.to_string(), "candidate 0 of the predicate at word 3 has the empty span 2..1");
    for pair in [
        rewarded(0, 1, 1.0, &[]),
        rewarded(0, 0, 1.0, &[1.0]),
        rewarded(0, 0, 1.0, &[f32::NAN; 4]),
        rewarded(0, 0, f32::NAN, &[]),
    ] {
        let error = decoder.decode_pair(&good, &good, &[pair]).unwrap_err();
        assert!(matches!(error, Error::InvalidCorrespondence { index: 0, .. }));
    }
    decoder.options.agreement = -1.0;
    assert_eq!(decoder.decode_pair(&good, &good, &[]), Err(Error::InvalidAgreement(-1.0)));
}

#[test]
fn hundreds_of_candidates_are_solved_within_the_default_limits() {
    let mut rng = Rng::with_seed(1);
    let [source, target] = [(); 2].map(|()| {
        let candidates = (0..400).map(|index| {
            let roles = ["A0", "A1", "C-A1", "AM-LOC"].map(|role| (role, rng.f32() * 9.0 - 7.0));
            candidate(index / 5, index / 5 + 1 + index % 5, &roles)
        });
        frame(candidates.collect::<Vec<_>>())
    });
    let same_role: Vec<_> = (0..16).map(|cell| f32::from(cell % 5 == 0)).collect();
    let pairs: Vec<_> = (0..400).map(|index| rewarded(index, index, 1.0, &same_role)).collect();
    let decoded = Decoder::default().decode_pair(&source, &target, &pairs).unwrap();
    assert!(decoded.optimal && decoded.source.arguments.len() > 20);
    assert!(decoded.source.arguments.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start));
}
