//! Files of public repositories at pinned commits, through `git`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A repository on GitHub, and the commit that is read.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub(super) owner: &'static str,
    pub(super) name: &'static str,
    pub(super) commit: &'static str,
}

/// Where the clones are.
pub(super) struct Repositories {
    folder: PathBuf,
    /// Where a missing commit is fetched from. A mirror is only ever read.
    host: Option<String>,
}

/// A clone that has a pinned commit.
pub(super) struct Repository {
    git_dir: PathBuf,
    commit: &'static str,
}

fn run(git: &mut Command) -> Result<String> {
    // A repository that has gone must fail, and not ask for a password.
    let output = git.env("GIT_TERMINAL_PROMPT", "0").output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// The hash that Git would give a file.
pub(super) fn hash(file: &Path) -> Result<String> {
    let hash = run(Command::new("git").args(["hash-object", "--no-filters", "--"]).arg(file))?;
    Ok(hash.trim().to_owned())
}

impl Repositories {
    pub(super) fn new(mirror: Option<&Path>, cache: &Path) -> Self {
        let host = mirror.is_none().then(|| "https://github.com".to_owned());
        Self { folder: mirror.unwrap_or(cache).to_owned(), host }
    }

    /// Finds a clone, bare or not, and fetches the commit if it is missing.
    pub(super) fn open(&self, Pin { owner, name, commit }: Pin) -> Result<Repository> {
        let places = [format!("{name}/.git"), format!("{name}.git")].map(|p| self.folder.join(p));
        let git_dir = places.into_iter().find(|place| place.exists());
        let repository = Repository { git_dir: git_dir.unwrap_or(self.folder.join(name)), commit };
        if repository.git(&["cat-file", "-e", &format!("{commit}^{{commit}}")]).is_err() {
            let host = self.host.as_ref().with_context(|| {
                format!("{} has no clone of {name} with commit {commit}", self.folder.display())
            })?;
            tracing::info!("downloading {owner}/{name}");
            run(Command::new("git").args(["init", "--bare", "--"]).arg(&repository.git_dir))?;
            let url = format!("{host}/{owner}/{name}.git");
            repository.git(&[
                "fetch",
                "--depth=1",
                &url,
                &format!("{commit}:refs/heads/pinned"),
            ])?;
        }
        Ok(repository)
    }
}

impl Repository {
    fn git(&self, arguments: &[&str]) -> Result<String> {
        run(Command::new("git").arg("--git-dir").arg(&self.git_dir).args(arguments))
    }

    /// The text of a file at the pinned commit.
    pub(super) fn read(&self, path: &str) -> Result<String> {
        self.git(&["cat-file", "blob", &format!("{}:{path}", self.commit)])
            .with_context(|| format!("cannot read {path} in {}", self.git_dir.display()))
    }

    /// The paths of the files under a folder.
    pub(super) fn list(&self, folder: &str) -> Result<Vec<String>> {
        let paths =
            self.git(&["ls-tree", "-rz", "--full-tree", "--name-only", self.commit, folder])?;
        Ok(paths.split_terminator('\0').map(String::from).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinned_commit_is_read_from_a_mirror_or_fetched_once() -> Result<()> {
        let root = tempfile::tempdir()?;
        let origin = root.path().join("owner/corpus.git");
        std::fs::create_dir_all(origin.join("data"))?;
        let git = |arguments: &str| {
            let settings = "-c user.name=a -c user.email=a@example.org -c commit.gpgsign=false";
            run(Command::new("git")
                .current_dir(&origin)
                .args(settings.split(' '))
                .args(arguments.split(' ')))
        };
        git("init")?;
        for text in ["pinned", "later"] {
            std::fs::write(origin.join("data/a.txt"), text)?;
            git("add .")?;
            git("commit -m text")?;
        }
        let commit = git("rev-parse HEAD~")?.leak().trim();
        let pin = Pin { owner: "owner", name: "corpus", commit };

        let cache = root.path().join("cache");
        let mirror = Repositories::new(Some(&cache), root.path());
        let refusal = mirror.open(pin).err().context("opened")?.to_string();
        assert!(refusal.contains("has no clone of corpus") && !cache.exists(), "{refusal}");
        let host = Some(root.path().display().to_string());
        let fetched = Repositories { folder: cache, host }.open(pin)?;
        assert_eq!(fetched.list("data")?, ["data/a.txt"]);
        assert!(fetched.read("data/b.txt").is_err());
        assert_eq!(mirror.open(pin)?.read("data/a.txt")?, "pinned");

        std::fs::rename(&origin, root.path().join("corpus"))?;
        let with_work_tree = Repositories::new(Some(root.path()), root.path());
        assert_eq!(with_work_tree.open(pin)?.read("data/a.txt")?, "pinned");
        Ok(())
    }
}
