//! The encoder's files: their download and their checksums.

mod transfer;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ring::digest::{Context, SHA256};

use crate::Error;
use crate::heads_file::About;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The Hugging Face hub, and its usual cache.
///
/// The heads pin each file's revision and checksum, so a download is one plain request. The hub's
/// own Rust client does not resume one, and needs headers that mirrors do not always send.
pub(crate) struct Hub {
    pub(crate) cache: PathBuf,
    pub(crate) endpoint: String,
    pub(crate) token: Option<String>,
    pub(crate) offline: bool,
    pub(crate) quiet: bool,
    /// The wait before the first retry. It doubles with each.
    pub(crate) pause: Duration,
}

impl Hub {
    pub(crate) fn from_env(quiet: bool) -> Self {
        Self::from_variables(
            |name| std::env::var(name).ok(),
            &std::env::home_dir().unwrap_or_default(),
            quiet,
        )
    }

    /// Reads the variables that the hub's Python client does.
    pub(crate) fn from_variables(
        get: impl Fn(&str) -> Option<String>,
        user: &Path,
        quiet: bool,
    ) -> Self {
        let variable = |name| get(name).filter(|value| !value.is_empty());
        let is_set = |name| {
            variable(name)
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        };
        let path = |name| {
            let path = PathBuf::from(variable(name)?);
            Some(path.strip_prefix("~").map_or(path.clone(), |rest| user.join(rest)))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let stored =
            || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or(home.join("token"))).ok();
        let token = variable("HF_TOKEN").or_else(stored).map(|token| token.trim().to_owned());
        Self {
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            token: token
                .filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_set("HF_HUB_OFFLINE"),
            quiet: quiet || is_set("HF_HUB_DISABLE_PROGRESS_BARS"),
            pause: Duration::from_secs(1),
        }
    }

    /// Returns the cache's folder for the encoder, once its files are there and verified.
    pub(crate) fn fetch(&self, about: &About) -> Result<PathBuf, Error> {
        let (name, revision) = (about.encoder.as_ref().ok_or(Error::Unnamed)?, &about.revision);
        let failed = |cause: String| Error::Download { name: name.clone(), cause };
        if name.contains('\\') || !revision.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(failed("the heads name no revision of a model on the hub".into()));
        }
        let model = format!("models--{}", name.replace('/', "--"));
        let folder = self.cache.join(&model).join("snapshots").join(revision);
        for file in FILES {
            if folder.join(file).exists() {
                verify(&folder, file, about)?;
            } else if self.offline {
                return Err(failed(format!(
                    "{file} is not in the cache, and HF_HUB_OFFLINE is set"
                )));
            } else {
                let url = format!(
                    "{}/{name}/resolve/{revision}/{file}",
                    self.endpoint.trim_end_matches('/')
                );
                self.download(&url, &model, &folder.join(file), about.checksums.get(file))
                    .map_err(|error| failed(format!("{file}: {error}")))?;
            }
        }
        Ok(folder)
    }

    /// The file gets its name only once it is whole and right. Until then it is where the hub's
    /// client keeps such a part, under that client's lock, so that any later run goes on with it.
    fn download(
        &self,
        url: &str,
        model: &str,
        path: &Path,
        wanted: Option<&String>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let wanted = wanted.filter(|sum| sum.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let wanted = wanted.ok_or("the heads have no checksum for it")?;
        let lock = self.cache.join(".locks").join(model).join(format!("{wanted}.lock"));
        let part = self.cache.join(model).join("blobs").join(format!("{wanted}.incomplete"));
        [&lock, &part, path]
            .iter()
            .filter_map(|path| path.parent())
            .try_for_each(fs::create_dir_all)?;
        let lock = File::options().create(true).append(true).open(lock)?;
        // Some network file systems have no locks. The checksum still guards the result.
        let _ = lock.lock();
        // A part that an earlier run left may be damaged, so it earns a second try.
        for _ in 0..=usize::from(part.exists()) {
            if path.exists() {
                return Ok(());
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            transfer::complete(self, url, &part, &name)?;
            if checksum(&part)? == *wanted {
                return Ok(fs::rename(&part, path)?);
            }
            fs::remove_file(&part)?;
        }
        Err("what arrived has the wrong checksum".into())
    }
}

pub(crate) fn verify_folder(folder: &Path, about: &About) -> Result<(), Error> {
    FILES.iter().try_for_each(|file| verify(folder, file, about))
}

fn verify(folder: &Path, file: &str, about: &About) -> Result<(), Error> {
    let path = folder.join(file);
    let found = checksum(&path).map_err(|error| Error::file(&path, error))?;
    if about.checksums.get(file) == Some(&found) { Ok(()) } else { Err(Error::Checksum { path }) }
}

pub(crate) fn checksum(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (File::open(path)?, Context::new(&SHA256));
    let mut buffer = vec![0; 1 << 17];
    while let count @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..count]);
    }
    Ok(hash.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
