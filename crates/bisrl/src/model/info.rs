//! A description of a model.

use std::fmt;

use bincode::enc::write::SizeWriter;
use serde::Serialize;

use super::{Bridge, Contents, Language, file};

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
    /// The name and size in bytes of each part.
    pub parts: Vec<(&'static str, usize)>,
    /// The roles that it gives.
    pub roles: Vec<String>,
    /// The weight of each view on our parser's trees. A view of weight 0 is left out.
    pub views: Vec<(&'static str, f32)>,
}

/// What a model holds for a pair of languages.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PairInfo {
    /// The languages' codes.
    pub langs: [String; 2],
    /// The name and size in bytes of each part.
    pub parts: Vec<(&'static str, usize)>,
    /// Whether the joint system uses bi-directional projection on our parser's trees.
    pub projection: bool,
}

fn part(name: &'static str, part: Option<&impl Serialize>) -> Option<(&'static str, usize)> {
    let mut size = SizeWriter::default();
    bincode::serde::encode_into_writer(part?, &mut size, bincode::config::standard()).ok()?;
    Some((name, size.bytes_written))
}

impl Info {
    pub(super) fn of(contents: &Contents) -> Self {
        Self {
            format_version: file::VERSION,
            languages: contents.languages.iter().map(LanguageInfo::of).collect(),
            pairs: contents.bridges.iter().map(PairInfo::of).collect(),
            credits: contents.credits.clone(),
        }
    }
}

impl LanguageInfo {
    fn of(language: &Language) -> Self {
        let Language { lang, syntax, rolesets, phrases, constituents, words, weights: [_, parsed] } =
            language;
        let parts = [
            part("words, tags and trees", syntax.as_ref()),
            part("rolesets", Some(rolesets).filter(|rolesets| !rolesets.is_empty())),
            part("phrase labeller", phrases.as_ref().map(|phrases| &phrases.labeller)),
            part("Yang's labeller", phrases.as_ref().map(|phrases| &phrases.yang)),
            part("labellers for phrase-structure trees", constituents.as_ref()),
            part("chunker", words.as_ref().map(|words| &words.chunker)),
            part("Luo's labellers", words.as_ref().map(|words| &words.luo)),
        ];
        let roles =
            phrases.as_ref().or(constituents.as_ref()).map(|phrases| phrases.labeller.roles());
        Self {
            lang: lang.clone(),
            parts: parts.into_iter().flatten().collect(),
            roles: roles.unwrap_or_default().iter().map(ToString::to_string).collect(),
            views: vec![
                ("phrase", parsed.phrase),
                ("dependency", parsed.dependency),
                ("chunk", parsed.chunk),
            ],
        }
    }
}

impl PairInfo {
    fn of(bridge: &Bridge) -> Self {
        let parts = [
            part("word aligner", Some(&bridge.words)),
            part("argument aligner", Some(&bridge.arguments)),
        ];
        let parts = parts.into_iter().flatten().collect();
        Self {
            langs: bridge.langs.clone(),
            parts,
            projection: bridge.pulls[1].projection.is_some(),
        }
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
