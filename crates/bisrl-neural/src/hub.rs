//! The encoder's files: their download and their checksums.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ring::digest::{Context, SHA256};

use crate::Error;
use crate::weights::About;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// How long the hub may stay silent.
const PATIENCE: Duration = Duration::from_secs(120);

/// The Hugging Face hub, and its usual cache.
///
/// The heads pin each file's revision and checksum, so a download is one plain request. The hub's
/// own Rust client needs headers that mirrors do not always send.
pub(crate) struct Hub {
    pub(crate) cache: PathBuf,
    pub(crate) endpoint: String,
    pub(crate) offline: bool,
    pub(crate) quiet: bool,
}

impl Hub {
    pub(crate) fn from_env(quiet: bool) -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let folder = |name| variable(name).map(PathBuf::from);
        let caches = folder("XDG_CACHE_HOME")
            .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"));
        let home = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let cache = folder("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub"));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()));
        Self { cache, endpoint, offline, quiet }
    }

    /// Returns the cache's folder for the encoder, once its files are there and verified.
    pub(crate) fn fetch(&self, about: &About) -> Result<PathBuf, Error> {
        let (name, revision) = (about.encoder.as_ref().ok_or(Error::Unnamed)?, &about.revision);
        let failed = |cause: String| Error::Download { name: name.clone(), cause };
        if name.contains('\\') || !revision.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(failed("the heads name no revision of a model on the hub".into()));
        }
        let root = self.cache.join(format!("models--{}", name.replace('/', "--")));
        let folder = root.join("snapshots").join(revision);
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
                self.download(&url, &folder, file, about)
                    .map_err(|error| failed(format!("{file}: {error}")))?;
            }
        }
        Ok(folder)
    }

    /// The file gets its name only once it is whole and right.
    fn download(
        &self,
        url: &str,
        folder: &Path,
        file: &str,
        about: &About,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let agent = ureq::builder().try_proxy_from_env(true).timeout_read(PATIENCE).build();
        let response = agent.get(url).call()?;
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        bar.set_style(ProgressStyle::with_template(
            "{msg} {wide_bar} {bytes}/{total_bytes} {eta}",
        )?);
        bar.set_message(file.to_owned());
        if let Some(length) =
            response.header("Content-Length").and_then(|length| length.parse().ok())
        {
            bar.set_length(length);
        }
        fs::create_dir_all(folder)?;
        let mut partial =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        io::copy(&mut bar.wrap_read(response.into_reader()), &mut partial)?;
        bar.finish_and_clear();
        if about.checksums.get(file) != Some(&checksum(partial.path())?) {
            return Err("what arrived has the wrong checksum".into());
        }
        partial.persist(folder.join(file))?;
        Ok(())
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
