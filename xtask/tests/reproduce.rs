//! `reproduce-tables` on small invented corpora, in the layouts of the licensed ones.

use std::path::Path;
use std::process::Command;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Subjects, verbs (with the English lemma) and objects.
const CLAUSES: [[&str; 7]; 4] = [
    ["农民", "卖", "苹果", "Farmers", "sell", "apples", "01"],
    ["学生", "读", "小说", "Students", "read", "novels", "01"],
    ["工人", "修理", "汽车", "Workers", "repair", "cars", "01"],
    ["孩子", "喝", "牛奶", "Children", "drink", "milk", "01"],
];

fn write(root: &Path, path: &str, text: &str) -> Result {
    let path = root.join(path);
    std::fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    Ok(std::fs::write(path, text)?)
}

fn lines(line: impl Fn(usize, &[&str; 7]) -> String) -> String {
    CLAUSES.iter().enumerate().map(|(at, clause)| line(at, clause) + "\n").collect()
}

fn trees(lang: &str, top: &str) -> String {
    lines(|_, [s, v, o, subject, verb, object, _]| match lang {
        "zh" => format!("({top} (IP (NP-SBJ (NN {s})) (VP (VV {v}) (NP-OBJ (NN {o}))) (PU 。)))"),
        _ => format!(
            "({top} (S (NP-SBJ (NNS {subject})) (VP (VBP {verb}) (NP (NNS {object}))) (. .)))"
        ),
    })
}

/// Pointers in OntoNotes' layout, or in that of the two PropBanks.
fn pointers(lang: &str, file: &str, ontonotes: bool) -> String {
    lines(|tree, clause| {
        let lemma = clause[if lang == "zh" { 1 } else { 4 }];
        let frame = if ontonotes { format!("{lemma}-v ") } else { String::new() };
        format!("{file} {tree} 1 gold {frame}{lemma}.{} ----- 0:1-ARG0 1:0-rel 2:1-ARG1", clause[6])
    })
}

fn ontonotes(root: &Path) -> Result {
    for document in ["00/chtb_0001", "00/chtb_0081", "01/chtb_0121"] {
        let name = &document[3..];
        for (lang, folder) in [("zh", "chinese"), ("en", "english")] {
            let stem = format!("on/data/{folder}/annotations/nw/xinhua/{document}");
            write(root, &format!("{stem}.parse"), &trees(lang, "TOP"))?;
            write(
                root,
                &format!("{stem}.prop"),
                &pointers(lang, &format!("nw/xinhua/{document}@all@xinhua@nw@{lang}@on"), true),
            )?;
            write(root, &format!("auto/{lang}/{name}.parse"), &trees(lang, "TOP"))?;
        }
        let map = format!(
            "translated document\noriginal ch nw/xinhua/{document}\n{}",
            lines(|at, _| format!("map {at} {at}"))
        );
        write(root, &format!("on/data/english/annotations/nw/xinhua/{document}.parallel"), &map)?;
        write(root, &format!("align/{name}.align"), &lines(|_, _| "0-0 1-1 2-2 3-3".into()))?;
    }
    Ok(())
}

/// Runs the command in `root`, and gives its report and its log.
fn reproduce(root: &Path, arguments: &str) -> Result<(String, String)> {
    let arguments = format!("reproduce-tables --data nowhere --out out --work work {arguments}");
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(arguments.split_whitespace())
        .current_dir(root)
        .output()?;
    let log = String::from_utf8(output.stderr)?;
    assert!(output.status.success(), "{log}");
    Ok((std::fs::read_to_string(root.join("out/README.md"))?, log))
}

#[test]
fn with_no_corpus_every_table_is_written_from_the_fixtures() -> Result {
    let root = tempfile::tempdir()?;
    let (report, _) = reproduce(root.path(), "")?;
    assert!(report.contains("No corpus was at hand"));
    let tables =
        "I II III IV V VI VII VIII IX X XI".split(' ').map(|number| format!("Yang Table {number}"));
    let others = ["Yang Figure 5", "Yang Figure 6", "Luo Table 1", "Luo Table 2", "Luo Figure 2"];
    for heading in tables.chain(others.map(String::from)) {
        assert!(report.contains(&format!("\n## {heading}\n")), "{heading}");
    }
    for figure in ["yang-figure-5", "yang-figure-6", "luo-figure-2"] {
        assert!(
            std::fs::read_to_string(root.path().join(format!("out/{figure}.svg")))?
                .starts_with("<svg")
        );
    }
    Ok(())
}

#[test]
fn ontonotes_alone_uses_our_parser_lists_its_departures_and_reuses_its_model() -> Result {
    let root = tempfile::tempdir()?;
    ontonotes(root.path())?;
    let (report, log) = reproduce(root.path(), "--ontonotes on")?;
    assert!(
        report.contains("| One-to-one sentence pairs | 4 (821) | 4 (620) | 4 (614) |"),
        "{report}"
    );
    for departure in
        ["our parser's dependency trees", "our aligner's", "derived from the gold roles"]
    {
        assert!(report.contains(departure), "{departure}");
    }
    assert!(
        !log.contains("reusing") && reproduce(root.path(), "--ontonotes on")?.1.contains("reusing")
    );
    Ok(())
}

#[test]
fn the_papers_own_corpora_trees_and_alignments_are_used_when_given() -> Result {
    let root = tempfile::tempdir()?;
    let root = root.path();
    ontonotes(root)?;
    for (lang, file) in [("zh", "ctb/chtb_0500.fid"), ("en", "ptb/02/wsj_0200.mrg")] {
        write(root, file, &trees(lang, ""))?;
        write(root, &format!("{lang}.txt"), &pointers(lang, file, false))?;
        let stem = Path::new(file).file_stem().ok_or("no name")?.display();
        write(root, &format!("auto/{lang}/{stem}.parse"), &trees(lang, "TOP"))?;
    }
    let columns = lines(|_, [subject, verb, object, ..]| {
        let row = |id, word, tag, head, relation, rest: &str| {
            format!(
                "{id}\t{word}\t{word}\t{word}\t{tag}\t{tag}\t_\t_\t{head}\t{head}\t{relation}\t{relation}\t{rest}\n"
            )
        };
        row(1, subject, "NN", 2, "SBJ", "_\t_\tA0")
            + &row(2, verb, "VV", 0, "ROOT", &format!("Y\t{verb}.01\t_"))
            + &row(3, object, "NN", 2, "COMP", "_\t_\tA1")
    });
    for name in ["Chinese-train", "Chinese-development", "evaluation-Chinese"] {
        write(root, &format!("conll/data/CoNLL2009-ST-{name}.txt"), &columns)?;
    }
    let corpora = "--ontonotes on --chinese-propbank ctb zh.txt --english-propbank ptb en.txt --conll09 conll";
    let (report, _) = reproduce(root, &format!("{corpora} --auto-trees auto --alignments align"))?;
    assert!(
        !report.contains("our parser's")
            && !report.contains("our aligner's")
            && !report.contains("No corpus")
    );
    assert!(
        report.contains("| Yang (`yang`) | 100.0 (81.6) | 100.0 (76.2) | 100.0 (78.8) |"),
        "{report}"
    );
    assert!(report.contains("| Dual decomposition (`luo`) | 100.0 (84.5) |"), "{report}");
    Ok(())
}

#[test]
fn a_corpus_that_cannot_be_built_is_left_out_and_named() -> Result {
    let root = tempfile::tempdir()?;
    let chinese = include_str!("../../fixtures/pairs.zh.conllu");
    for split in ["dev", "test"] {
        write(root.path(), &format!("nowhere/gsd/{split}.conllu"), chinese)?;
    }
    let (report, log) = reproduce(root.path(), "--mirror no-clones")?;
    assert!(log.contains("cannot build ewt: no-clones has no clone of UD_English-EWT"), "{log}");
    assert!(report.contains("`ewt` was not at hand") && !report.contains("`gsd` was not"));
    assert!(
        report.contains("| Chinese | Dual") && !report.contains("| English | Dual"),
        "{report}"
    );
    Ok(())
}
