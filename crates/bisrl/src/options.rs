//! How to label.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// Declares an option whose values have names, as on the command line.
macro_rules! choice {
    ($(#[$doc:meta])* $choice:ident { $($(#[$about:meta])* $value:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $choice { $($(#[$about])* $value,)* }

        impl $choice {
            /// The names of the values, which `parse` takes.
            pub const NAMES: &[&str] = &[$($name),*];

            /// This value's name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$value => $name,)* }
            }
        }

        impl FromStr for $choice {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                match name {
                    $($name => Ok(Self::$value),)*
                    _ => Err(Error::UnknownName { name: name.to_owned(), expected: Self::NAMES }),
                }
            }
        }

        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

choice! {
    /// The method.
    System {
        /// All views of both languages in one problem, solved exactly.
        Joint = "joint",
        /// `Joint` without any help from the other language: the one for judging a translation.
        Mono = "mono",
        /// Yang, Zhou and Zong (2015) as published.
        Yang = "yang",
        /// Their monolingual baseline.
        YangMono = "yang-mono",
        /// The integer program of Zhuang and Zong (2010), on Yang's scores.
        Zhuang = "zhuang",
        /// Luo, Asahara and Matsumoto as published: two word labellers made to agree.
        Luo = "luo",
        /// Their dependency labeller alone.
        LuoDep = "luo-dep",
        /// Their chunk labeller alone.
        LuoChunk = "luo-chunk",
    }
}

choice! {
    /// What solves the decoding problem.
    Solver {
        /// Dual decomposition with branch and bound, which proves its answer.
        Exact = "exact",
        /// Dual decomposition by plain subgradient steps.
        Subgradient = "subgradient",
        /// An integer programming library. It needs the `ilp` feature.
        Ilp = "ilp",
    }
}

choice! {
    /// Which way bi-directional projection recovers candidates.
    Bdp {
        /// Both ways, until nothing more is found.
        Both = "both",
        /// From the target to the source.
        ToSource = "to-source",
        /// From the source to the target.
        ToTarget = "to-target",
        /// Neither.
        Off = "off",
    }
}

choice! {
    /// How much of a side's input is kept.
    Use {
        /// The text alone.
        Text = "text",
        /// The words. Raw text is split at spaces.
        Tokens = "tokens",
        /// The words, tags, lemmas and trees.
        Syntax = "syntax",
        /// The frames too, which stay as they are and guide the other side.
        Roles = "roles",
    }
}

choice! {
    /// Where the predicates come from.
    Predicates {
        /// The model finds the verbs and copulas.
        Auto = "auto",
        /// It also finds the adjectives that are a clause's predicate and, in English, the nouns
        /// and adjectives that name an event or a state.
        All = "all",
        /// The words that have a frame in the input. Nothing else of the frame is read.
        Given = "given",
    }
}

choice! {
    /// A source of scores in [`System::Joint`] and [`System::Mono`].
    View {
        /// The small network. Without it, the linear models find the words and trees too.
        Network = "network",
        /// The phrase labeller.
        Phrase = "phrase",
        /// The labeller of words over a dependency tree.
        Dependency = "dependency",
        /// The labeller of words over chunks.
        Chunk = "chunk",
    }
}

/// How a [`Labeler`](crate::Labeler) works.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The languages of the source and the target in [`Labeler::label`](crate::Labeler::label).
    /// A [`Pair`](crate::Pair) names its own. Default: `zh`, `en`.
    pub langs: [String; 2],
    /// The method. Default: [`System::Joint`].
    pub system: System,
    /// The solver; `None` is the system's own.
    pub solver: Option<Solver>,
    /// The direction of projection; `None` is the system's own.
    pub bdp: Option<Bdp>,
    /// How much of the source and of the target to keep; `None` is all but the roles.
    pub keep: [Option<Use>; 2],
    /// Where the predicates come from. Default: [`Predicates::Auto`].
    pub predicates: Predicates,
    /// Whether given dependency trees are a parser's, as good as ours but no better, so that the
    /// labellers should doubt them as they doubt ours. Default: false.
    pub parsed: bool,
    /// Scales the rewards for agreeing with the other language, from 0 to 100. Default: 1.
    pub agreement: f32,
    /// Views to leave out, to measure what they add. Default: none.
    pub without: Vec<View>,
    /// Gives up accuracy for speed in [`System::Joint`] and [`System::Mono`]: the smaller
    /// network runs, and a phrase labeller takes only the tree's own phrases. Default: false.
    pub fast: bool,
    /// The most subgradient steps; `None` is the paper's: 30 for Yang and 5 for Luo.
    pub iterations: Option<usize>,
    /// Projection's greatest ratio of lengths, μ; `None` is the system's own.
    pub bdp_length_ratio: Option<f32>,
    /// Projection's least probability of identification, τ; `None` is the system's own.
    pub bdp_threshold: Option<f32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            langs: ["zh", "en"].map(String::from),
            system: System::Joint,
            solver: None,
            bdp: None,
            keep: [None; 2],
            predicates: Predicates::Auto,
            parsed: false,
            agreement: 1.0,
            without: Vec::new(),
            fast: false,
            iterations: None,
            bdp_length_ratio: None,
            bdp_threshold: None,
        }
    }
}
