//! What each corpus is made of.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::conllu::{self, Block, FORM, LEMMA};
use super::propbank::Skeleton;
use super::repository::{Pin, Repositories};
use super::simplify::Simplifier;
use super::{Files, labels};

const fn ud(name: &'static str, commit: &'static str) -> Pin {
    Pin { owner: "UniversalDependencies", name, commit }
}

const CHINESE_PUD: Pin = ud("UD_Chinese-PUD", "2849afd946a8c01b3e9acdf3e7afa8670cf2777d");
const ENGLISH_PUD: Pin = ud("UD_English-PUD", "f16eba4ae7f3d161870ed320676c5088b8fa476c");
const GSD: Pin = ud("UD_Chinese-GSD", "1daf680fe41f39e71cfe83311121cbd13f954d2e");
const GSD_SIMPLIFIED: Pin = ud("UD_Chinese-GSDSimp", "eb3aed31ebb170897405ee5cd1db83a1a0b11864");
const EWT: Pin = ud("UD_English-EWT", "15d613d8447b3478787d4c278730a1e48a945efb");
const PROPBANK: Pin = Pin {
    owner: "propbank",
    name: "propbank-release",
    commit: "4abade0b53ce4a181e1d98b3518101c1a44d395a",
};
const OPENCC: Pin =
    Pin { owner: "BYVoid", name: "OpenCC", commit: "556ed22496d650bd0b13b6c163be9814637970ae" };

fn simplifier(repositories: &Repositories) -> Result<Simplifier> {
    let opencc = repositories.open(OPENCC)?;
    Simplifier::new(|name| opencc.read(&format!("data/dictionary/{name}.txt")))
}

fn trimmed(text: &str) -> Vec<Block> {
    let mut blocks = conllu::parse(text);
    blocks.iter_mut().for_each(|block| block.trim(block.id().into(), block.text().into()));
    blocks
}

pub(super) fn pud(repositories: &Repositories) -> Result<Files> {
    let simplifier = simplifier(repositories)?;
    let mut chinese = trimmed(&repositories.open(CHINESE_PUD)?.read("zh_pud-ud-test.conllu")?);
    for block in &mut chinese {
        simplifier.sentence(block);
        block.trim(block.id().into(), block.spelled());
    }
    let english = trimmed(&repositories.open(ENGLISH_PUD)?.read("en_pud-ud-test.conllu")?);
    let mut files = Files::new();
    for split in ["train", "dev", "test"] {
        let ours = |ending: &str| labels(&format!("pud/{split}.{ending}"));
        let zh = conllu::join(&chinese, &ours("zh.roles")?)?;
        let en = conllu::join(&english, &ours("en.roles")?)?;
        let pairs = zh.iter().zip(&en).map(|(zh, en)| format!("{}\t{}\n", zh.text(), en.text()));
        files.push((format!("{split}.tsv"), pairs.collect()));
        files.push((format!("{split}.zh.conllu"), conllu::render(&zh)));
        files.push((format!("{split}.en.conllu"), conllu::render(&en)));
        for ending in ["links", "gdfa.align", "intersect.align"] {
            files.push((format!("{split}.{ending}"), ours(ending)?));
        }
    }
    Ok(files)
}

pub(super) fn gsd(repositories: &Repositories) -> Result<Files> {
    let labelled = |split: &str, blocks: &[Block]| -> Result<String> {
        Ok(conllu::render(&conllu::join(blocks, &labels(&format!("gsd/{split}.roles"))?)?))
    };
    let (current, mut files) = (repositories.open(GSD_SIMPLIFIED)?, Files::new());
    for split in ["dev", "test"] {
        let blocks = trimmed(&current.read(&format!("zh_gsdsimp-ud-{split}.conllu"))?);
        files.push((format!("{split}.conllu"), labelled(split, &blocks)?));
    }
    // The training part was labelled on the words of an old release, which has no names, lemmas or spacing.
    let simplifier = simplifier(repositories)?;
    let mut blocks = conllu::parse(&repositories.open(GSD)?.read("zh-ud-train.conllu")?);
    for (number, block) in (1..).zip(&mut blocks) {
        block.rows.iter_mut().for_each(|row| row[LEMMA] = row[FORM].clone());
        simplifier.sentence(block);
        block.close_up();
        block.trim(format!("train-s{number}"), block.spelled());
    }
    files.push(("train.ud1.conllu".into(), labelled("train", &blocks)?));
    Ok(files)
}

/// UD's name for the document in a file of PropBank's.
fn document_in(path: &str) -> Option<String> {
    let (genre, file) = path.strip_prefix("data/google/ewt/")?.split_once("/00/")?;
    Some(format!("{genre}-{}", file.strip_suffix(".xml.gold_skel")?))
}

/// A sentence's document, and its number there from 1.
fn place(block: &Block) -> (&str, &str) {
    block.id().rsplit_once('-').unwrap_or_default()
}

pub(super) fn ewt(repositories: &Repositories) -> Result<Files> {
    let (treebank, propbank) = (repositories.open(EWT)?, repositories.open(PROPBANK)?);
    let paths = propbank.list("data/google/ewt")?;
    let paths: HashMap<_, _> =
        paths.iter().filter_map(|path| Some((document_in(path)?, path))).collect();
    let changes = labels("ewt/retokenised.tsv")?;
    let changes: HashMap<_, _> = changes.lines().filter_map(|line| line.split_once('\t')).collect();
    let mut files = Files::new();
    for split in ["dev", "test"] {
        let mut blocks = conllu::parse(&treebank.read(&format!("en_ewt-ud-{split}.conllu"))?);
        blocks.retain(|block| {
            paths.contains_key(place(block).0) && changes.get(block.id()) != Some(&"omit")
        });
        let mut columns = String::new();
        for blocks in blocks.chunk_by_mut(|a, b| place(a).0 == place(b).0) {
            let document = place(&blocks[0]).0.to_owned();
            let skeletons = Skeleton::parse(&propbank.read(paths[&document])?)?;
            columns += &format!("#begin document ({document}); part 000\n");
            for block in blocks {
                let (id, number) = (block.id().to_owned(), place(block).1.parse::<usize>()?);
                let skeleton = skeletons.get(number.wrapping_sub(1));
                let mut skeleton =
                    skeleton.with_context(|| format!("PropBank lacks {id}"))?.clone();
                if let Some((change, word)) =
                    changes.get(&*id).and_then(|cells| cells.split_once('\t'))
                {
                    skeleton.retokenise(change, word.parse::<usize>()?.saturating_sub(1), block)?;
                }
                columns += &skeleton.label(&document, block).context(id)?;
            }
            columns += "#end document\n";
        }
        files.push((format!("{split}.conllu"), conllu::render(&blocks)));
        files.push((format!("{split}.conll"), columns));
    }
    Ok(files)
}
