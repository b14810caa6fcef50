//! How time and memory grow.

use std::process::Command;

use anyhow::Result;
use bisrl::io::write_conllu;

use super::Bench;
use super::process::watch;
use crate::markdown::cells;

impl Bench<'_> {
    fn measure(&mut self, name: &str, mut command: Command) -> Result<()> {
        let (seconds, memory) = watch(&mut command)?;
        let memory = memory.map_or("not measured".into(), |megabytes| format!("{megabytes} MB"));
        tracing::info!("{name}: {seconds:.2} s, {memory}");
        self.growth.row(cells![name, format!("{seconds:.2} s"), memory]);
        Ok(())
    }

    fn label(&mut self, name: &str, lines: impl Iterator<Item = String>) -> Result<()> {
        let input = self.scratch.path().join("scale.tsv");
        std::fs::write(&input, lines.collect::<String>())?;
        self.measure(name, self.bisrl(&[&"label", &input, &"--threads", &"2"]))
    }
}

pub(super) fn growth(bench: &mut Bench) -> Result<()> {
    let data = &bench.arguments.data;
    let short = std::fs::read_to_string(data.path("parallel/tatoeba.tsv"))?;
    let short: Vec<_> = short.lines().collect();
    for (name, count) in [("1,000 Tatoeba pairs", 1000), ("1,000,000 Tatoeba pairs", 1_000_000)] {
        // The file is sorted by length, so a stride takes all lengths alike.
        bench.label(name, (0..count).map(|at| format!("{}\n", short[at * 7919 % short.len()])))?;
    }
    let news = std::fs::read_to_string(data.path("parallel/ntrex.tsv"))?;
    let news: Vec<_> = news.lines().filter_map(|line| line.split_once('\t')).collect();
    let joined = |pairs: &[(&str, &str)], stop: &[char], comma: &str| {
        let (chinese, english): (Vec<_>, Vec<_>) = pairs
            .iter()
            .map(|(zh, en)| (zh.trim_end_matches(stop), en.trim_end_matches(stop)))
            .unzip();
        format!("{}\t{}\n", chinese.join(comma), english.join(&format!("{comma} ")))
    };
    bench.label("NTREX, a sentence a line", news.chunks(1).map(|pairs| joined(pairs, &[], "")))?;
    bench.label(
        "The same, ten sentences a line",
        news.chunks(10).map(|pairs| joined(pairs, &[], "")),
    )?;
    bench.label(
        "The same, each ten run into one sentence",
        news.chunks(10).map(|pairs| joined(pairs, &['.', '。'], ",")),
    )?;
    let treebank = data.treebank("zh", "train")?;
    for count in [100, 1000] {
        let [input, model] =
            ["scale.conllu", "scale.bisrl"].map(|name| bench.scratch.path().join(name));
        write_conllu(&input, &treebank[..count.min(treebank.len())])?;
        let command = bench.bisrl(&[&"train", &input, &"--langs", &"zh", &"-o", &model]);
        bench.measure(&format!("Training on {count} sentences of gsd"), command)?;
    }
    Ok(())
}
