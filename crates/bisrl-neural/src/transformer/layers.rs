//! The pretrained encoder, BERT or XLM-RoBERTa, with the changes that training made to it.

use std::fs::File;
use std::ops::Range;
use std::path::Path;

use bisrl_nn::{LayerNorm, Linear, Matrix, add_scaled};
use memmap2::Mmap;
use safetensors::Dtype;
use serde::Deserialize;

use crate::Error;
use crate::hub::{CONFIG, WEIGHTS};
use crate::weights::{Tensors, floats};

/// The most pieces seen at once. Training has few sentences that are longer.
const WINDOW: usize = 160;

#[derive(Deserialize)]
struct Config {
    model_type: String,
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
}

impl Config {
    fn read(path: &Path) -> Result<Self, Error> {
        let text = std::fs::read(path).map_err(|error| Error::file(path, error))?;
        let config: Self = serde_json::from_slice(&text).map_err(|e| Error::file(path, e))?;
        let width = config.hidden_size;
        let fits = width.is_multiple_of(4) && width.is_multiple_of(config.num_attention_heads);
        if !fits || config.max_position_embeddings < 5 {
            return Err(Error::file(path, "the encoder's sizes are not supported"));
        }
        Ok(config)
    }
}

/// Reads pretrained weights and adds our changes to them.
struct Loader<'a> {
    config: Config,
    pretrained: Tensors<'a>,
    prefix: &'static str,
    changes: &'a Tensors<'a>,
}

impl Loader<'_> {
    fn vector(&self, ours: &str, theirs: &[String], length: usize) -> Result<Vec<f32>, Error> {
        let part = |name: &String| self.pretrained.vector(name, length);
        let mut vector = theirs.iter().map(part).collect::<Result<Vec<_>, _>>()?.concat();
        if self.changes.has(ours) {
            let change = self.changes.vector(ours, vector.len())?;
            add_scaled(&mut vector, &change, 1.0);
        }
        Ok(vector)
    }

    fn names(&self, layer: usize, parts: &[&str], kind: &str) -> Vec<String> {
        let name = |part| format!("{}encoder.layer.{layer}.{part}.{kind}", self.prefix);
        parts.iter().map(name).collect()
    }

    /// Stacks the checkpoint's `parts`, each of this shape, into one layer.
    fn linear(
        &self,
        (layer, ours): (usize, &str),
        parts: &[&str],
        [inputs, outputs]: [usize; 2],
    ) -> Result<Linear, Error> {
        let names = self.names(layer, parts, "weight");
        let part = |name: &String| self.pretrained.matrix(name, outputs, inputs);
        let stacked = names.iter().map(part).collect::<Result<Vec<_>, _>>()?;
        let mut weights = Matrix::concat(inputs, stacked.iter().map(Matrix::values));
        let name = format!("encoder.layers.{layer}.{ours}.weight");
        if self.changes.has(&name) {
            weights.add(&self.changes.matrix(&name, weights.height(), inputs)?);
        }
        let name = format!("encoder.layers.{layer}.{ours}.bias");
        let bias = self.vector(&name, &self.names(layer, parts, "bias"), outputs)?;
        Ok(Linear::new(&weights, bias, self.changes.precision))
    }

    fn norm(&self, (layer, ours): (usize, &str), part: &str) -> Result<LayerNorm, Error> {
        let vector = |kind| {
            let name = format!("encoder.layers.{layer}.{ours}.{kind}");
            self.vector(&name, &self.names(layer, &[part], kind), self.config.hidden_size)
        };
        Ok(LayerNorm::new(vector("weight")?, vector("bias")?, self.config.layer_norm_eps))
    }

    fn layer(&self, at: usize) -> Result<Layer, Error> {
        let (width, inner) = (self.config.hidden_size, self.config.intermediate_size);
        let attention = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Layer {
            heads: self.config.num_attention_heads,
            attend: self.linear((at, "attend"), &attention, [width, width])?,
            merge: self.linear((at, "merge"), &["attention.output.dense"], [width, width])?,
            merge_norm: self.norm((at, "merge_norm"), "attention.output.LayerNorm")?,
            expand: self.linear((at, "expand"), &["intermediate.dense"], [width, inner])?,
            shrink: self.linear((at, "shrink"), &["output.dense"], [inner, width])?,
            shrink_norm: self.norm((at, "shrink_norm"), "output.LayerNorm")?,
        })
    }

    fn embedding(&self, name: &str) -> String {
        format!("{}embeddings.{name}", self.prefix)
    }

    /// The embedding of each place in a window.
    fn positions(&self) -> Result<Matrix, Error> {
        let (count, width) = (self.config.max_position_embeddings, self.config.hidden_size);
        let name = self.embedding("position_embeddings.weight");
        let all = self.pretrained.matrix(&name, count, width)?;
        let (skipped, kinds) =
            if self.config.model_type == "xlm-roberta" { (2, 1) } else { (0, 2) };
        let name = self.embedding("token_type_embeddings.weight");
        let kinds = self.pretrained.matrix(&name, kinds, width)?;
        let mut used = Matrix::concat(width, all.rows().skip(skipped).take(WINDOW + 2));
        used.rows_mut().for_each(|row| add_scaled(row, &kinds[0], 1.0));
        Ok(used)
    }
}

struct Layer {
    heads: usize,
    attend: Linear,
    merge: Linear,
    merge_norm: LayerNorm,
    expand: Linear,
    shrink: Linear,
    shrink_norm: LayerNorm,
}

impl Layer {
    fn apply(&self, x: Matrix) -> Matrix {
        let seen = self.merge.apply(&self.attention(&x));
        let x = self.merge_norm.residual(x, &seen);
        let change = self.shrink.apply(&self.expand.apply(&x).gelu());
        self.shrink_norm.residual(x, &change)
    }

    fn attention(&self, x: &Matrix) -> Matrix {
        let size = x.width() / self.heads;
        let parts = self.attend.apply(x);
        let mut seen = Matrix::zeros(x.height(), x.width());
        // softmax(Q Kᵀ / √size) V, for each head
        for start in (0..x.width()).step_by(size) {
            let [q, k, v] = [0, 1, 2].map(|part| part * x.width() + start).map(|at| at..at + size);
            let scores = Matrix::dot_products((&parts, q), (&parts, k), 1.0 / (size as f32).sqrt());
            let head = scores.softmax().product(&parts.columns(v));
            for (all, own) in seen.rows_mut().zip(head.rows()) {
                all[start..start + size].copy_from_slice(own);
            }
        }
        seen
    }
}

pub(crate) struct Transformer {
    /// The weights file. Of its vocabulary, four fifths of it, only the rows in use are read.
    file: Mmap,
    vocabulary: Range<usize>,
    positions: Matrix,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Transformer {
    pub(crate) fn load(folder: &Path, changes: &Tensors<'_>) -> Result<Self, Error> {
        let config = Config::read(&folder.join(CONFIG))?;
        let (width, depth) = (config.hidden_size, config.num_hidden_layers);
        let path = folder.join(WEIGHTS);
        let file = map(&path).map_err(|error| Error::file(&path, error))?;
        let pretrained = Tensors::new(&path, &file, changes.precision)?;
        let prefix =
            if pretrained.has("roberta.embeddings.LayerNorm.bias") { "roberta." } else { "" };
        let loader = Loader { config, pretrained, prefix, changes };

        let name = loader.embedding("word_embeddings.weight");
        let rows =
            loader.pretrained.bytes(&name, Dtype::F32, &[loader.config.vocab_size, width])?;
        let start = rows.as_ptr().addr() - file.as_ptr().addr();
        let vocabulary = start..start + rows.len();
        let epsilon = loader.config.layer_norm_eps;
        let norm = loader.pretrained.norm(&loader.embedding("LayerNorm"), width, epsilon)?;
        let positions = loader.positions()?;
        let layers = (0..depth).map(|at| loader.layer(at)).collect::<Result<_, _>>()?;
        Ok(Self { file, vocabulary, positions, norm, layers })
    }

    pub(crate) fn width(&self) -> usize {
        self.positions.width()
    }

    pub(crate) fn depth(&self) -> usize {
        self.layers.len()
    }

    /// The most pieces that `run` takes, besides the two at the ends.
    pub(crate) fn window(&self) -> usize {
        self.positions.height() - 2
    }

    /// The pretrained vector of each piece, or zeros if it has none.
    pub(crate) fn embed(&self, ids: &[u32]) -> Matrix {
        let vocabulary = &self.file[self.vocabulary.clone()];
        let mut x = Matrix::zeros(ids.len(), self.width());
        for (row, &id) in x.rows_mut().zip(ids) {
            let stored = vocabulary.chunks_exact(size_of_val(row)).nth(id as usize);
            row.iter_mut().zip(floats(stored.unwrap_or_default())).for_each(|(to, x)| *to = x);
        }
        x
    }

    /// Shows each layer's number and output to `visit`.
    pub(crate) fn run(&self, ids: &[u32], mut visit: impl FnMut(usize, &Matrix)) {
        let mut x = self.norm.residual(self.embed(ids), &self.positions);
        for (at, layer) in self.layers.iter().enumerate() {
            x = layer.apply(x);
            visit(at, &x);
        }
    }
}

#[allow(unsafe_code)]
fn map(path: &Path) -> std::io::Result<Mmap> {
    // SAFETY: the map is only read, and is sound unless the file is rewritten in place meanwhile.
    // The hub's clients never do that: they rename a finished download into the cache.
    unsafe { Mmap::map(&File::open(path)?) }
}
