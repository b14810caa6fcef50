//! The accurate mode on the languages beyond Chinese and English, with given words.

use anyhow::Result;
use bisrl::io::read_conllu;
use bisrl::{Labeler, Pair, Use};
use bisrl_eval::{Metrics, Report, Tally};

use super::label_all;
use crate::data::{Data, OTHER_LANGS, alone};

pub(super) fn figures(labeler: &Labeler, data: &Data) -> Result<Vec<(String, f64)>> {
    let mut options = labeler.options().clone();
    options.keep = [Some(Use::Tokens); 2];
    let (labeler, mut figures) = (labeler.with_options(options)?, Vec::new());
    let run = |lang: &str, name: &str| -> Result<_> {
        let gold =
            alone(read_conllu(data.path(&format!("languages/{lang}.{name}.conllu.gz")), lang)?);
        Ok((label_all(&labeler, &gold)?, gold))
    };
    for lang in OTHER_LANGS
        .into_iter()
        .filter(|lang| data.path(&format!("languages/{lang}.test.conllu.gz")).exists())
    {
        let (found, gold) = run(lang, "test")?;
        let report = Report::new(Metrics::ALL).add_all(&found, &gold, None)?;
        figures.extend(["upos", "las"].map(|measure| {
            (
                format!("languages, gold words: {lang} {measure}"),
                report.f1(&format!("source.{measure}")),
            )
        }));
    }
    let (found, gold) = run("fi", "roles.dev")?;
    let tally: Tally = found.iter().zip(&gold).map(|(found, gold)| core_roles(found, gold)).sum();
    figures.push(("languages, gold words: fi core roles".to_owned(), tally.f1()));
    Ok(figures)
}

/// The core roles of the gold verbs that have frames. One is right if its span holds the gold head.
fn core_roles(found: &Pair, gold: &Pair) -> Tally {
    let verbs = gold
        .source
        .frames
        .iter()
        .filter(|frame| gold.source.tokens[frame.predicate].upos == "VERB");
    let tally = |verb: &bisrl::Frame| {
        let wanted = || verb.arguments.iter().filter(|argument| argument.role.is_core());
        let own = found.source.frames.iter().filter(|frame| frame.predicate == verb.predicate);
        let given = own
            .flat_map(|frame| &frame.arguments)
            .filter(|argument| argument.role.is_core())
            .map(|argument| {
                let right = wanted()
                    .find(|gold| gold.role == argument.role && argument.span.contains(gold.head));
                (&argument.role, right.map(|gold| gold.head))
            });
        Tally::of(given, wanted().map(|gold| (&gold.role, Some(gold.head))))
    };
    verbs.map(tally).sum()
}
