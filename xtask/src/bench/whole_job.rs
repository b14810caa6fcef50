//! The program from raw text, and the encoder.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::process::finish;
use super::{Bench, Figures, median, middle};

const ROUNDS: usize = 5;

pub(super) fn against_spacy(bench: &mut Bench) -> Result<()> {
    let input = bench.arguments.data.path("parallel/ntrex.tsv");
    // The runs take turns, so that a change in the machine's speed touches all alike.
    let [mut theirs, mut loading, mut usual, mut fast] = [const { Vec::new() }; 4];
    for _ in 0..ROUNDS {
        let spacy = bench.peer("spacy", &input)?;
        theirs.push(spacy.get("seconds")?);
        loading.push(spacy.get("load")?);
        for (seconds, options) in [(&mut usual, &[][..]), (&mut fast, &["--fast"])] {
            let command = || bench.bisrl(&[&"label", &input, &"--threads", &"1"]);
            seconds.push(median(3, || finish(command().args(options)))?);
        }
    }
    let (peer, theirs) = ("spaCy, tagging and parsing alone", middle(theirs));
    bench.record("The whole job on one thread, start included", peer, middle(usual), theirs);
    bench.record("The same with `--fast`", peer, middle(fast), theirs);

    let first_record = |_| {
        let start = Instant::now();
        let mut child =
            bench.bisrl(&[&"label", &"-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        child
            .stdin
            .as_mut()
            .context("no pipe")?
            .write_all("猫吃了鱼。\tThe cat ate the fish.\n".as_bytes())?;
        let mut record = String::new();
        BufReader::new(child.stdout.as_mut().context("no pipe")?).read_line(&mut record)?;
        let seconds = start.elapsed().as_secs_f64();
        child.wait()?;
        ensure!(record.contains("eat.01"), "the first record is {record}");
        Ok(seconds)
    };
    let start = middle((0..9).map(first_record).collect::<Result<_>>()?);
    bench.record(
        "From start to the first record",
        "Loading spaCy's two pipelines",
        start,
        middle(loading),
    );
    Ok(())
}

pub(super) fn threads(bench: &mut Bench) -> Result<()> {
    let input = bench.scratch.path().join("threads.tsv");
    std::fs::write(
        &input,
        std::fs::read(bench.arguments.data.path("parallel/ntrex.tsv"))?.repeat(4),
    )?;
    let time = |threads| {
        median(3, || finish(&mut bench.bisrl(&[&"label", &input, &"--threads", &threads])))
    };
    let (two, one) = (time("2")?, time("1")?);
    bench.record("The whole job on two threads", "One thread", two, one);
    Ok(())
}

pub(super) fn python(bench: &mut Bench) -> Result<()> {
    let input = bench.arguments.data.path("parallel/ntrex.tsv");
    let command = median(3, || finish(&mut bench.bisrl(&[&"label", &input, &"--threads", &"1"])))?;
    let package =
        (0..3).map(|_| bench.peer("package", &input)?.get("seconds")).collect::<Result<_>>()?;
    bench.record(
        "`label_many` from Python, one thread, import included",
        "The command line",
        middle(package),
        command,
    );
    Ok(())
}

pub(super) fn encoder(bench: &mut Bench) -> Result<()> {
    let program =
        super::build(&["--package", "bisrl-neural", "--example", "scores"], "examples/scores")?;
    let mut python = Command::new(&bench.arguments.python);
    python.current_dir(crate::in_repository("training")).args([
        "-m",
        "bisrl_train.compare",
        "--time",
    ]);
    for lang in crate::data::LANGS {
        let path =
            std::path::absolute(bench.arguments.data.path(&format!("pud/dev.{lang}.conllu")))?;
        python.arg(format!("{lang}={}", path.display()));
    }
    python.arg("--heads").arg(crate::in_repository("crates/bisrl-neural/heads/zh-en.safetensors"));
    let figures = Figures::from(python.arg("--program").arg(program))?;
    let theirs = 1.0 / figures.get("torch_single_speed")?.max(figures.get("torch_batched_speed")?);
    let (work, peer) = ("The encoder on a sentence, one thread", "PyTorch, 32-bit, batched or not");
    bench.record(work, peer, theirs / figures.get("ratio")?, theirs);
    Ok(())
}
