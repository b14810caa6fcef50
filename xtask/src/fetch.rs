//! `cargo xtask fetch-data`: rebuilds the labelled corpora from their public repositories and our
//! stand-off labels.

mod conllu;
mod corpora;
mod propbank;
mod repository;
mod simplify;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::repository::{Repositories, hash};
use crate::data::{Data, cache};

/// The names and contents of a corpus's files.
type Files = Vec<(String, String)>;
type Build = fn(&Repositories) -> Result<Files>;

const CORPORA: [(&str, Build); 3] =
    [("pud", corpora::pud), ("gsd", corpora::gsd), ("ewt", corpora::ewt)];

/// The folder of open data, and how to fill it.
#[derive(clap::Args)]
pub(crate) struct OpenData {
    #[command(flatten)]
    pub(crate) data: Data,
    /// Build missing corpora from the clones in this folder, and download nothing
    #[arg(long, value_name = "DIR")]
    mirror: Option<PathBuf>,
}

impl OpenData {
    /// Builds each corpus that is missing, and fails if one cannot be built.
    pub(crate) fn fetch(&self) -> Result<()> {
        let missing = build_missing(&self.data.folder, self.mirror.as_deref());
        ensure!(missing.is_empty(), "could not build {}", missing.join(", "));
        println!("{}", self.data.folder.display());
        Ok(())
    }

    /// Builds what it can of the missing corpora. It downloads only into its own folder.
    pub(crate) fn complete(&self) {
        if self.mirror.is_some() || self.data.folder == cache() {
            build_missing(&self.data.folder, self.mirror.as_deref());
        }
    }
}

/// A file of `fixtures/labels`.
fn labels(name: &str) -> Result<String> {
    let path = crate::in_repository("fixtures/labels").join(name);
    let text =
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    // Git may have checked it out with Windows' line ends.
    Ok(text.replace("\r\n", "\n"))
}

/// Builds each corpus that `folder` lacks, from local clones in `mirror` or else by download.
/// Gives the names of those that could not be built, and logs why.
fn build_missing(folder: &Path, mirror: Option<&Path>) -> Vec<&'static str> {
    let repositories = Repositories::new(mirror, &folder.join("repositories"));
    let mut missing = Vec::new();
    for (name, build) in CORPORA.into_iter().filter(|(name, _)| !folder.join(name).is_dir()) {
        tracing::info!("building {name} in {}", folder.display());
        let built =
            build(&repositories).and_then(|files| store(folder, name, &files, &labels("hashes")?));
        if let Err(error) = built {
            tracing::warn!("cannot build {name}: {error:#}");
            missing.push(name);
        }
    }
    missing
}

/// Writes a corpus whole or not at all. Each file must be listed in `hashes` with its Git hash.
fn store(folder: &Path, corpus: &str, files: &Files, hashes: &str) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let draft = tempfile::tempdir_in(folder)?;
    let inside = draft.path().join(corpus);
    fs::create_dir(&inside)?;
    for (name, text) in files {
        fs::write(inside.join(name), text)?;
        let found = hash(&inside.join(name))?;
        let listed = hashes.lines().any(|line| line == format!("{found} {corpus}/{name}"));
        ensure!(listed, "{corpus}/{name} has the hash {found}, which is not the recorded one");
    }
    Ok(fs::rename(inside, folder.join(corpus))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corpus_is_stored_only_if_every_file_has_its_hash() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let hashes = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 c/a\n\
            ce013625030ba8dba906f756967f9e9ca394464a c/b\n";
        let files = |b: &str| vec![("a".into(), String::new()), ("b".into(), b.to_owned())];
        let refusal =
            store(folder.path(), "c", &files("hullo\n"), hashes).err().context("stored")?;
        assert!(refusal.to_string().starts_with("c/b has the hash"), "{refusal}");
        assert_eq!(folder.path().read_dir()?.count(), 0);
        store(folder.path(), "c", &files("hello\n"), hashes)?;
        assert_eq!(fs::read_to_string(folder.path().join("c/b"))?, "hello\n");
        Ok(())
    }

    #[test]
    fn only_the_corpora_that_are_lacking_are_built() -> Result<()> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("gsd"))?;
        assert_eq!(
            build_missing(folder.path(), Some(&folder.path().join("no clones"))),
            ["pud", "ewt"]
        );
        Ok(())
    }

    #[test]
    fn the_labels_hold_no_chinese_and_the_splits_of_pud_are_in_step() -> Result<()> {
        for split in ["train", "dev", "test"] {
            let read = |name: &str| labels(&name.replace('*', split));
            let ids = |name| -> Result<Vec<String>> {
                let roles = read(name)?;
                assert!(roles.is_ascii(), "{name}");
                let mut ids: Vec<_> = roles.lines().filter_map(|l| l.split('\t').next()).collect();
                ids.dedup();
                Ok(ids.into_iter().map(String::from).collect())
            };
            assert!(ids("gsd/*.roles")?.len() >= 500);
            assert_eq!(ids("everyday/*.roles")?, ids("everyday/*.words")?);
            let pairs = ids("pud/*.zh.roles")?;
            assert_eq!(pairs, ids("pud/*.en.roles")?);
            assert!(ids("pud/*.links")?.iter().all(|id| pairs.contains(id)));
            for alignment in ["pud/*.gdfa.align", "pud/*.intersect.align"] {
                assert_eq!(read(alignment)?.lines().count(), pairs.len());
            }
        }
        Ok(())
    }
}
