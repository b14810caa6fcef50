//! The encoder's files: their download and their checksums.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hf_hub::api::sync::{ApiBuilder, ApiError};
use hf_hub::{Cache, Repo, RepoType};
use ring::digest::{Context, SHA256};

use crate::Error;
use crate::weights::About;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

pub(crate) struct Hub {
    pub(crate) cache: Cache,
    pub(crate) endpoint: Option<String>,
    pub(crate) offline: bool,
    pub(crate) quiet: bool,
}

impl Hub {
    pub(crate) fn from_env(quiet: bool) -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let cache = variable("HF_HUB_CACHE").map_or_else(Cache::from_env, |p| Cache::new(p.into()));
        let offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()));
        Self { cache, endpoint: variable("HF_ENDPOINT"), offline, quiet }
    }

    /// Returns the cache's folder for the encoder, once its files are there and verified.
    pub(crate) fn fetch(&self, about: &About) -> Result<PathBuf, Error> {
        let name = about.encoder.as_ref().ok_or(Error::Unnamed)?;
        let repo = Repo::with_revision(name.clone(), RepoType::Model, about.revision.clone());
        let root = self.cache.path().join(repo.folder_name());
        let folder = root.join("snapshots").join(&about.revision);
        for file in FILES {
            let failed = |cause: &dyn std::fmt::Display| Error::Download {
                name: name.clone(),
                cause: format!("{file}: {cause}"),
            };
            if folder.join(file).exists() {
                verify(&folder, file, about)?;
            } else if self.offline {
                return Err(failed(&"it is not in the cache, and HF_HUB_OFFLINE is set"));
            } else {
                let path = self.download(&repo, file, &root).map_err(|error| failed(&error))?;
                if verify(&folder, file, about).is_err() {
                    // The cache holds a link to the data.
                    let _ = fs::canonicalize(&path).and_then(fs::remove_file);
                    let _ = fs::remove_file(path);
                    return Err(failed(&"what arrived has the wrong checksum"));
                }
            }
        }
        Ok(folder)
    }

    fn download(&self, repo: &Repo, file: &str, root: &Path) -> Result<PathBuf, ApiError> {
        let mut builder = ApiBuilder::from_cache(self.cache.clone()).with_progress(!self.quiet);
        if let Some(endpoint) = &self.endpoint {
            builder = builder.with_endpoint(endpoint.trim_end_matches('/').to_owned());
        }
        builder.build()?.repo(repo.clone()).download(file).inspect_err(|_| discard_partial(root))
    }
}

/// Removes the unfinished downloads that no other process is working on.
fn discard_partial(root: &Path) {
    let paths = fs::read_dir(root.join("blobs")).into_iter().flatten().flatten().map(|e| e.path());
    for path in paths.filter(|path| path.extension().is_some_and(|end| end == "part")) {
        if let Ok(lock) = File::open(path.with_extension("lock"))
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_file(path);
        }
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
