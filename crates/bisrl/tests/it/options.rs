//! Options that would change nothing are refused.

use bisrl::{Bdp, Error, Labeler, Options, Predicates, Solver, System, View};

use crate::labelling::MODEL;

/// The systems that take an option.
fn taking(change: impl Fn(&mut Options)) -> Vec<&'static str> {
    let takes = |name: &&str| {
        let mut options = Options::default();
        options.system = name.parse().expect("a system");
        change(&mut options);
        let built = Labeler::with_model(MODEL.clone(), options);
        assert!(matches!(&built, Ok(_) | Err(Error::BadOption(_))));
        built.is_ok()
    };
    System::NAMES.iter().copied().filter(takes).collect()
}

#[test]
fn each_option_goes_only_with_the_systems_that_it_affects() {
    let decoded = ["joint", "mono", "yang", "yang-mono", "zhuang"];
    assert_eq!(taking(|_| {}), System::NAMES);
    assert_eq!(taking(|o| o.solver = Some(Solver::Exact)), decoded);
    assert_eq!(taking(|o| o.agreement = 2.0), ["joint", "zhuang"]);
    assert_eq!(taking(|o| o.iterations = Some(3)), ["yang", "luo"]);
    assert_eq!(
        taking(|o| (o.iterations, o.solver) = (Some(3), Some(Solver::Subgradient))),
        decoded
    );
    assert_eq!(taking(|o| o.bdp = Some(Bdp::Both)), ["joint", "yang", "yang-mono", "zhuang"]);
    assert_eq!(taking(|o| o.without = vec![View::Chunk]), ["joint", "mono"]);
    assert_eq!(taking(|o| o.fast = true), ["joint", "mono"]);
    assert_eq!(taking(|o| o.predicates = Predicates::All), ["joint", "mono"]);
}

#[test]
fn leaving_out_every_view_is_refused() {
    let views = View::NAMES.iter().map(|name| name.parse().unwrap());
    assert!(taking(|options| options.without = views.clone().collect()).is_empty());
}
