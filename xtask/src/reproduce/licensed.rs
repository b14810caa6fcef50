//! What the readers of the licensed corpora share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bisrl::io::Encoding;
use bisrl::{Corpus, Model, TrainOptions};

#[derive(clap::Args)]
pub(super) struct Licensed {
    /// Where models trained on licensed corpora are kept, to be reused
    #[arg(long, value_name = "DIR", default_value_os_t = crate::in_repository("target/reproduce"))]
    work: PathBuf,
    /// The encoding of the Chinese Treebank and PropBank
    #[arg(long, value_name = "NAME")]
    pub(super) encoding: Option<Encoding>,
}

impl Licensed {
    /// Trains on a licensed corpus, or opens the model that an earlier run trained on the same.
    pub(super) fn trained(
        &self,
        name: &str,
        corpus: &Corpus,
        base: &Arc<Model>,
    ) -> Result<Arc<Model>> {
        let mut digest = Digest(crc32fast::Hasher::new());
        std::fmt::write(&mut digest, format_args!("{corpus:?}"))?;
        digest.0.update(&base.to_bytes()?);
        let path = self.work.join(format!("{name}-{:08x}.bisrl", digest.0.finalize()));
        if path.exists() {
            tracing::info!("reusing {}", path.display());
            return Ok(Arc::new(Model::open(path)?));
        }
        let mut options = TrainOptions::default();
        // The papers' monolingual training sets are given whole, so the pairs add nothing to them.
        (options.base, options.pair_weight) = (Some(base.clone()), 0);
        let model = bisrl::train(corpus, &options, |_| {})?;
        std::fs::create_dir_all(&self.work)?;
        model.save(path)?;
        Ok(Arc::new(model))
    }
}

struct Digest(crc32fast::Hasher);

impl std::fmt::Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}
