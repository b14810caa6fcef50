//! From options to what each stage does. This is the only place that tells the systems apart, and
//! the only one that refuses a combination of options.

use std::sync::{Arc, Once};

use bisrl_bdp::Direction;
use bisrl_dep_srl as luo;
use bisrl_joint::Objective;
use bisrl_neural::{Encoder, Network};

use crate::model::{Contents, Language, Mode};
use crate::{Bdp, Error, Options, Predicates, Solver, System, Use, View};

/// The last stage to run, in the order of the stages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Trees,
    Alignment,
    Scores,
    Problems,
    Frames,
    /// Keeps an observation, from which checking and projecting go on.
    Observation,
}

/// Who scores the candidates.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Scoring {
    /// The views that the model has, less those left out.
    Views,
    Yang,
    Luo(luo::LabelOptions),
}

/// How the two directions of word alignment become one, and how predicates are paired.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// The intersection; predicates are paired if it links them, as in Yang's paper.
    Linked,
    /// Grow-diag-final-and; a trained matcher pairs the predicates.
    Learned,
}

/// What ties two paired frames together in decoding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coupling {
    /// Nothing: each stays as it was decoded alone.
    None,
    /// Nothing, but each is decoded again with the candidates that projection recovered.
    Projection,
    /// Yang's hard constraints on the roles of overlapping candidates.
    Constraints,
    /// Zhuang's reward for consistent roles.
    ConsistencyRewards,
    /// Learned rewards for partners.
    LearnedRewards,
}

/// Bi-directional projection. What is `None` is left to the model, or to the paper.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) direction: Option<Direction>,
    pub(crate) max_length_ratio: Option<f32>,
    pub(crate) min_probability: Option<f32>,
}

/// What each stage does.
pub(crate) struct Plan {
    pub(crate) keep: [Option<Use>; 2],
    pub(crate) predicates: Predicates,
    pub(crate) parsed: bool,
    pub(crate) scoring: Scoring,
    pub(crate) without: Vec<View>,
    pub(crate) fast: bool,
    pub(crate) encoder: Option<Arc<Encoder>>,
    pub(crate) pairing: Pairing,
    pub(crate) projection: Projection,
    pub(crate) coupling: Coupling,
    pub(crate) decoder: bisrl_joint::Options,
    /// Whether the source's frames will be carried over, so that given ones stay and the target gets none.
    pub(crate) transfers: bool,
    /// Each warning is given once: of foreign relations, and of a language that was not trained on.
    pub(crate) warnings: [Once; 2],
}

fn require(holds: bool, rule: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::BadOption(rule)) }
}

impl Plan {
    /// If `accurate`, the caller adds the encoder.
    pub(crate) fn new(options: &Options, model: &Contents, accurate: bool) -> Result<Self, Error> {
        let luo = |view| {
            let mut settings = luo::LabelOptions::default();
            (settings.view, settings.iterations) =
                (view, options.iterations.unwrap_or(settings.iterations));
            Scoring::Luo(settings)
        };
        let (scoring, coupling, objective, projects) = match options.system {
            System::Joint => (Scoring::Views, Coupling::LearnedRewards, Objective::Joint, None),
            System::Mono => (Scoring::Views, Coupling::None, Objective::Joint, Some(Bdp::Off)),
            System::Yang => {
                (Scoring::Yang, Coupling::Constraints, Objective::Yang, Some(Bdp::Both))
            }
            System::YangMono => {
                (Scoring::Yang, Coupling::Projection, Objective::Yang, Some(Bdp::Off))
            }
            System::Zhuang => {
                (Scoring::Yang, Coupling::ConsistencyRewards, Objective::Zhuang, Some(Bdp::Off))
            }
            System::Luo => (luo(luo::View::Both), Coupling::None, Objective::Joint, Some(Bdp::Off)),
            System::LuoDep => {
                (luo(luo::View::Dependency), Coupling::None, Objective::Joint, Some(Bdp::Off))
            }
            System::LuoChunk => {
                (luo(luo::View::Chunk), Coupling::None, Objective::Joint, Some(Bdp::Off))
            }
        };
        let direction = options.bdp.or(projects).map(|bdp| match bdp {
            Bdp::Both => Direction::Both,
            Bdp::ToSource => Direction::ToSource,
            Bdp::ToTarget => Direction::ToTarget,
            Bdp::Off => Direction::Off,
        });
        let steps = options
            .solver
            .map_or(coupling == Coupling::Constraints, |solver| solver == Solver::Subgradient);
        let mut decoder = bisrl_joint::Options::new(objective);
        decoder.solver = options.solver.map(solver).transpose()?;
        (decoder.agreement, decoder.max_iterations) =
            (options.agreement, options.iterations.filter(|_| steps));
        let mut plan = Self {
            keep: options.keep,
            predicates: options.predicates,
            parsed: options.parsed,
            pairing: if scoring == Scoring::Yang { Pairing::Linked } else { Pairing::Learned },
            scoring,
            without: options.without.clone(),
            fast: options.fast,
            encoder: None,
            projection: Projection {
                direction,
                max_length_ratio: options.bdp_length_ratio,
                min_probability: options.bdp_threshold,
            },
            coupling,
            decoder,
            transfers: false,
            warnings: [Once::new(), Once::new()],
        };
        check_ranges(options)?;
        plan.check_effects(options, steps)?;
        plan.check_views(model, accurate)?;
        if plan.coupling == Coupling::LearnedRewards && options.agreement == 0.0 {
            plan.coupling = Coupling::None;
        }
        Ok(plan)
    }

    /// Refuses the options that would change nothing. `steps` says that the solver takes
    /// subgradient steps.
    fn check_effects(&self, options: &Options, steps: bool) -> Result<(), Error> {
        let luo = match &self.scoring {
            Scoring::Luo(settings) => Some(settings.view),
            _ => None,
        };
        require(options.solver.is_none() || luo.is_none(), "Luo's systems take no solver")?;
        require(
            options.iterations.is_none() || steps || luo == Some(luo::View::Both),
            "iterations need the system yang or luo, or the solver subgradient",
        )?;
        let rewarded =
            matches!(self.coupling, Coupling::LearnedRewards | Coupling::ConsistencyRewards);
        require(
            options.agreement == 1.0 || rewarded,
            "agreement needs the system joint or zhuang",
        )?;
        let Projection { direction, max_length_ratio, min_probability } = self.projection;
        let projects = direction.is_some_and(|direction| direction != Direction::Off);
        require(
            !(projects || max_length_ratio.or(min_probability).is_some())
                || self.coupling != Coupling::None,
            "projection needs the system joint, yang, yang-mono or zhuang",
        )?;
        let views = self.scoring == Scoring::Views;
        require(
            views || self.without.is_empty(),
            "only the systems joint and mono have views to leave out",
        )?;
        require(views || !self.fast, "the fast mode needs the system joint or mono")?;
        require(
            views || self.predicates != Predicates::All,
            "finding all predicates needs the system joint or mono",
        )
    }

    /// Refuses to leave nothing that scores.
    fn check_views(&self, model: &Contents, accurate: bool) -> Result<(), Error> {
        require(
            !accurate || self.scoring == Scoring::Views,
            "the accurate mode needs the system joint or mono",
        )?;
        let neural = accurate || model.languages.iter().any(|language| self.has_network(language));
        require(
            neural || self.has_linear_view(),
            "every view is left out, so nothing would score the roles",
        )?;
        require(
            !self.fast || neural || self.keeps(View::Phrase),
            "the fast mode needs the network or the phrase view",
        )
    }

    pub(crate) fn keeps(&self, view: View) -> bool {
        !self.without.contains(&view)
    }

    pub(crate) fn has_linear_view(&self) -> bool {
        [View::Phrase, View::Dependency, View::Chunk].into_iter().any(|view| self.keeps(view))
    }

    pub(crate) fn mode(&self) -> Mode {
        match (&self.encoder, self.fast) {
            (Some(_), _) => Mode::Accurate,
            (None, true) => Mode::Fast,
            (None, false) => Mode::Default,
        }
    }

    /// Whether a small network analyses this language. Luo's labellers read the linear parser's trees.
    pub(crate) fn has_network(&self, language: &Language) -> bool {
        !matches!(self.scoring, Scoring::Luo(_))
            && self.keeps(View::Network)
            && language.network.exists()
    }

    /// The small network that analyses this language, if one does.
    pub(crate) fn network<'a>(&self, language: &'a Language) -> Result<Option<&'a Network>, Error> {
        if !self.has_network(language) {
            return Ok(None);
        }
        let fast = self.fast && language.fast_network.exists();
        Ok(if fast { &language.fast_network } else { &language.network }
            .get()?
            .map(|network| &network.0))
    }
}

fn solver(solver: Solver) -> Result<bisrl_joint::Solver, Error> {
    match solver {
        Solver::Exact => Ok(bisrl_joint::Solver::Exact),
        Solver::Subgradient => Ok(bisrl_joint::Solver::Subgradient),
        #[cfg(feature = "ilp")]
        Solver::Ilp => Ok(bisrl_joint::Solver::Ilp),
        #[cfg(not(feature = "ilp"))]
        Solver::Ilp => Err(Error::BadOption("the solver ilp needs a build with the feature `ilp`")),
    }
}

fn check_ranges(options: &Options) -> Result<(), Error> {
    require((0.0..=100.0).contains(&options.agreement), "agreement must be from 0 to 100")?;
    require(options.iterations != Some(0), "iterations must be at least 1")?;
    require(
        options.bdp_length_ratio.is_none_or(|mu| mu >= 1.0),
        "the length ratio must be at least 1",
    )?;
    require(
        options.bdp_threshold.is_none_or(|tau| (0.0..=1.0).contains(&tau)),
        "the projection threshold must be from 0 to 1",
    )
}
