//! A description of a model.

use std::fmt;

use serde::Serialize;

use super::contents::NamedPart;
use super::{BilingualModel, Contents, Language, Lead, format};

/// What a model holds. It prints as a short report.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// The version of the file format that this release writes.
    pub format_version: u32,
    /// The part for each language.
    pub languages: Vec<LanguageInfo>,
    /// The part for each pair of languages.
    pub pairs: Vec<PairInfo>,
    /// The model's licence and sources.
    pub credits: String,
}

/// What a model holds for one language.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LanguageInfo {
    /// The language's code.
    pub lang: String,
    /// The name and stored size in bytes of each part.
    pub parts: Vec<(&'static str, usize)>,
    /// Whether it finds words, tags and trees in raw text.
    pub parses: bool,
    /// The roles that it gives.
    pub roles: Vec<String>,
    /// The weight of each view on raw text. A view of weight 0 is left out.
    pub views: Vec<(&'static str, f32)>,
}

/// What a model holds for a pair of languages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairInfo {
    /// The languages' codes.
    pub langs: [String; 2],
    /// The name and stored size in bytes of each part.
    pub parts: Vec<(&'static str, usize)>,
    /// Whether the joint system uses bi-directional projection on raw text.
    pub projection: bool,
}

fn sizes(parts: Vec<NamedPart>) -> Vec<(&'static str, usize)> {
    parts
        .into_iter()
        .filter_map(|(_, name, part)| Some((name, part.bytes().ok()??.len())))
        .collect()
}

impl Info {
    pub(super) fn of(contents: &Contents) -> Self {
        Self {
            format_version: format::VERSION,
            languages: contents.languages.iter().map(LanguageInfo::of).collect(),
            pairs: contents.pairs.iter().map(|pair| PairInfo::of(pair, contents)).collect(),
            credits: contents.credits.clone(),
        }
    }

    /// What the model can and cannot do, in a line for each language and one for the pair.
    pub fn abilities(&self) -> Vec<String> {
        let language = |LanguageInfo { lang, parses, roles, .. }: &LanguageInfo| {
            let ability = match (parses, roles.is_empty()) {
                (true, false) => "parses and labels raw text",
                (true, true) => "parses raw text, but cannot label it: no sentence had roles",
                (false, false) => {
                    "labels given trees, but cannot parse: no sentence had tags and a dependency tree"
                }
                (false, true) => "can neither parse nor label: no sentence had a tree",
            };
            format!("{lang}: {ability}")
        };
        let pair = match (&self.languages[..], self.pairs.first()) {
            (_, Some(pair)) => Some(format!("{}: aligns words and links frames", pair.langs.join(","))),
            ([_, _], None) => Some("the pair: words are aligned only by spelling and position, since there were no pairs".into()),
            _ => None,
        };
        self.languages.iter().map(language).chain(pair).collect()
    }
}

impl LanguageInfo {
    fn of(language: &Language) -> Self {
        let Language { weights, network, dependencies, constituents, .. } = language;
        let linear = || {
            [dependencies, constituents]
                .into_iter()
                .find_map(|part| Some(part.labeller.get().ok()??.roles()))
        };
        let roles = network.get().ok().flatten().map(|network| network.0.roles()).or_else(linear);
        let (views, blend) = (weights.views[1], weights.default[1]);
        let share = if network.exists() { blend.linear } else { 1.0 };
        let linear =
            [("phrase", views.phrase), ("dependency", views.dependency), ("chunk", views.chunk)];
        let network = network.exists().then_some(("network", blend.network));
        Self {
            lang: language.lang.clone(),
            parts: sizes(language.clone().parts()),
            parses: language.syntax.exists() || language.network.exists(),
            roles: roles.unwrap_or_default().iter().map(ToString::to_string).collect(),
            views: network
                .into_iter()
                .chain(linear.map(|(name, weight)| (name, share * weight)))
                .collect(),
        }
    }
}

impl PairInfo {
    fn of(pair: &BilingualModel, contents: &Contents) -> Self {
        let neural = contents.languages.iter().any(|language| language.network.exists());
        let projection = pair
            .agreement
            .of(if neural { Lead::Network } else { Lead::Linear }, true)
            .projection
            .is_some();
        Self { langs: pair.langs.clone(), parts: sizes(pair.clone().parts()), projection }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = |f: &mut fmt::Formatter<'_>, parts: &[(&str, usize)]| {
            parts.iter().try_for_each(|(name, bytes)| {
                writeln!(f, "  {name:38}{:>7} kB", bytes.div_ceil(1000))
            })
        };
        writeln!(f, "Format version {}", self.format_version)?;
        for language in &self.languages {
            writeln!(f, "\nLanguage {}", language.lang)?;
            sizes(f, &language.parts)?;
            if !language.roles.is_empty() {
                let views =
                    language.views.iter().map(|(name, weight)| format!("{name} {weight:.2}"));
                writeln!(f, "  views: {}", views.collect::<Vec<_>>().join(", "))?;
                writeln!(f, "  roles: {}", language.roles.join(" "))?;
            }
        }
        for pair in &self.pairs {
            writeln!(f, "\nPair {}", pair.langs.join(","))?;
            sizes(f, &pair.parts)?;
            writeln!(f, "  projection: {}", if pair.projection { "on" } else { "off" })?;
        }
        if !self.credits.is_empty() {
            writeln!(f, "\n{}", self.credits.trim_end())?;
        }
        Ok(())
    }
}
