use bisrl_core::{Alignment, GoldLink, Rolesets, Span};

use super::*;

#[test]
fn pharaoh_and_giza_agree() {
    let giza = "# Sentence pair (1) source length 2 target length 3 alignment score : 0.01\n\
        owls are hunting\nNULL ({ 2 }) ({ ({ 1 }) 捕猎 ({ 3 })\n";
    let links = Alignment::new([(0, 0), (1, 2)]);
    assert_eq!(input("A3.final", giza).alignments().unwrap(), std::slice::from_ref(&links));
    assert_eq!(input("a", "\n1-2 0-0\n").alignments().unwrap(), [Alignment::default(), links]);
    assert_eq!(input("A3", giza.replace("3 })", "0 })")).alignments().unwrap_err().line, Some(3));
}

#[test]
fn a_link_out_of_range_names_the_alignment_file() {
    let files = [("a.tsv", "一 二\tone\n三\tthree\n"), ("a.align", "1-0\n0-1\n")];
    let records =
        read_files(&files, 1, "zh,en", |o, folder| o.alignment = Some(folder.join("a.align")));
    assert!(records[0].is_ok());
    assert!(
        records[1]
            .as_ref()
            .unwrap_err()
            .starts_with("a.align, line 2: alignment link 0-1 is out of range")
    );
}

#[test]
fn links_count_from_one() {
    let links = input("a", "s1\t2\t3\t1-1=1-2\ns1\t4\t5\t_\n").links().unwrap();
    let first = GoldLink::new(1, 2, vec![(Span::new(0, 1), Span::new(0, 2))]);
    assert_eq!(links["s1"], [first, GoldLink::new(3, 4, Vec::new())]);
    assert_eq!(input("a", "\ns1\t0\t3\t_").links().unwrap_err().line, Some(2));
}

#[test]
fn dictionaries_and_word_lists() {
    let entry = "# note\n鳥 鸟 [niao3] /bird/CL:只[zhi1]/\n";
    assert_eq!(input("a", entry).cedict().unwrap()[0].glosses, ["bird", "CL:只[zhi1]"]);
    assert_eq!(
        input("a", format!("{entry}猫\tcat")).glosses().unwrap()[1],
        ("猫".into(), "cat".into())
    );
    let words = input("a", format!("{entry}猫 12 n\nNew York\tname")).words().unwrap();
    let words: Vec<_> = words.iter().map(|w| (&*w.word, w.count, &*w.tag)).collect();
    assert_eq!(words, [("鸟", 0, ""), ("猫", 12, "n"), ("New York", 0, "name")]);
}

#[test]
fn chunks_may_start_inside() {
    let text = "The DT B-NP\nowl NN I-NP\nhas VBZ I-VP\nfed VBN I-VP\n# # O\n";
    let (_, chunks) = input("a", text).chunks("en").unwrap().remove(0);
    let chunks: Vec<_> = chunks.iter().map(|c| (&*c.kind, c.span.range(), c.head)).collect();
    assert_eq!(chunks, [("NP", 0..2, 1), ("VP", 2..4, 3)]);
}

const ENGLISH: &str = r#"<!DOCTYPE frameset SYSTEM "frameset.dtd"><frameset><predicate lemma="perk_up">
<roleset id="perk_up.02" name="cheer"><aliases><alias pos="v">perq</alias><alias pos="n">perkiness</alias></aliases>
<roles><role n="0" f="pag" descr="Good News"/><role n="1"/><role n="M" f="loc" descr="venue"/></roles></roleset></predicate></frameset>"#;
const CHINESE: &str = r#"<verb><id> 买 </id><frameset id="f1" edef="buy"><role argnum="0" argrole="buyer"/><role argnum="1"/></frameset></verb>"#;

#[test]
fn frames_come_from_files_folders_and_archives() {
    let mut expected = Rolesets::default();
    for lemma in ["perk", "perk_up", "perq"] {
        expected.insert(lemma, "perk_up.02", &["0-PAG", "1"]);
    }
    expected.insert("买", "买.01", &["0", "1"]);
    let folder = tempfile::tempdir().unwrap();
    let broken = ENGLISH.replace("perk", "broken").replace("</roles>", "");
    for (name, text) in [
        ("perk.xml", ENGLISH),
        ("1-mai.xml", CHINESE),
        ("._perk.xml", "junk"),
        ("broken.xml", &broken),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut archive =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    archive.append_dir_all("frames", folder.path()).unwrap();
    let packed = folder.path().join("frames.tar.gz");
    std::fs::write(&packed, archive.into_inner().unwrap().finish().unwrap()).unwrap();
    for path in [folder.path(), &packed] {
        assert_eq!(bisrl_io::read_frames(path, Encoding::default()).unwrap(), expected);
    }
    expected.insert("perkiness", "perk_up.02", &["0-PAG", "1"]);
    assert_eq!(bisrl_io::read_aliases(&packed, Encoding::default()).unwrap(), expected);
    let mut glossary = bisrl_core::Glossary::default();
    glossary.insert("perk_up.02", "cheer", [("A0", "good news"), ("AM-LOC", "venue")]);
    glossary.insert("买.01", "buy", [("A0", "buyer")]);
    assert_eq!(bisrl_io::read_glossary(&packed, Encoding::default()).unwrap(), glossary);
    let error =
        bisrl_io::read_frames(folder.path().join("broken.xml"), Encoding::default()).unwrap_err();
    assert_eq!(error.line, Some(3));
}
