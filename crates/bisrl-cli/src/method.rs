//! The options that make a labeller.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use bisrl::{
    Bdp, Encoder, EncoderOptions, Labeler, Model, Options, Predicates, Solver, System, Use, View,
};
use clap::Args;

use crate::args::one_of;

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArgs {
    /// A model from `bisrl train` [default: the embedded Chinese-English model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How much of the input to keep: one value, or one for each side [default: all but roles]
    #[arg(long = "use", value_name = "WHAT", value_delimiter = ',', value_parser = one_of::<Use>(Use::NAMES))]
    keep: Vec<Use>,
    /// Add a pretrained encoder, which is downloaded from the model hub on first use
    #[arg(long)]
    accurate: bool,
    /// Like --accurate, with the encoder in this folder
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    /// Heads that you trained on the encoder, in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    heads: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub(crate) struct Method {
    /// The system; use mono to judge a translation
    #[arg(long, default_value = "joint", value_parser = one_of::<System>(System::NAMES))]
    system: System,
    #[command(flatten)]
    predicates: PredicateArgs,
    /// The input's trees come from a parser, so doubt them
    #[arg(long)]
    parsed: bool,
    /// Scales the rewards for agreeing with the other language
    #[arg(long, value_name = "W", default_value_t = 1.0, allow_negative_numbers = true)]
    agreement: f32,
    /// The solver [default: the system's own]
    #[arg(long, value_parser = one_of::<Solver>(Solver::NAMES))]
    solver: Option<Solver>,
    /// Which way projection recovers candidates [default: the system's own]
    #[arg(long, value_name = "WAY", value_parser = one_of::<Bdp>(Bdp::NAMES))]
    bdp: Option<Bdp>,
    /// Views to leave out of joint and mono
    #[arg(long, value_name = "VIEW", value_delimiter = ',', value_parser = one_of::<View>(View::NAMES))]
    without: Vec<View>,
    /// Save time at a cost in accuracy: use the smaller network
    #[arg(long)]
    fast: bool,
    /// The most subgradient steps [default: the paper's]
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub(crate) struct PredicateArgs {
    /// Find verbs (auto), adjectives and nouns too (all), or read the predicate column (given)
    #[arg(long, value_name = "FROM", default_value = "auto", value_parser = one_of::<Predicates>(Predicates::NAMES))]
    predicates: Predicates,
}

impl PredicateArgs {
    pub(crate) fn set(&self, options: &mut Options) {
        options.predicates = self.predicates;
    }
}

impl Method {
    pub(crate) fn set(self, options: &mut Options) {
        self.predicates.set(options);
        (options.system, options.solver, options.bdp) = (self.system, self.solver, self.bdp);
        (options.parsed, options.agreement, options.iterations) =
            (self.parsed, self.agreement, self.iterations);
        (options.without, options.fast) = (self.without, self.fast);
    }
}

pub(crate) fn open_model(path: Option<&Path>) -> Result<Model> {
    Ok(path.map_or_else(Model::embedded, Model::open)?)
}

impl ModelArgs {
    /// The files that the labeller is read from.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let encoder = self.encoder.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        self.model
            .iter()
            .chain(&self.heads)
            .cloned()
            .chain(encoder.map(|file| file.path()))
            .collect()
    }

    pub(crate) fn is_accurate(&self) -> bool {
        self.accurate || self.encoder.is_some() || self.heads.is_some()
    }

    /// `set` gives the options that are the command's own.
    pub(crate) fn labeler(
        &self,
        langs: &[String],
        quiet: bool,
        set: impl FnOnce(&mut Options),
    ) -> Result<Labeler> {
        let mut options = Options::default();
        options.keep = match self.keep[..] {
            [] => [None; 2],
            [both] => [Some(both); 2],
            [source, target] if langs.len() == 2 => [Some(source), Some(target)],
            _ => bail!("--use takes one value, or one for each language"),
        };
        set(&mut options);
        let model = Arc::new(open_model(self.model.as_deref())?);
        if !self.is_accurate() {
            return Ok(Labeler::with_model(model, options)?);
        }
        let mut loading = EncoderOptions::default();
        (loading.heads, loading.quiet) = (self.heads.clone(), quiet);
        let load = || match &self.encoder {
            Some(folder) => Encoder::from_dir(folder, &loading),
            None => Encoder::from_hub(&loading),
        };
        Ok(Labeler::accurate(model, options, || load().map(Arc::new))?)
    }
}
