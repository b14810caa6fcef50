//! Named tensors in safetensors files. `training/bisrl_train/store.py` describes the two files.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use bisrl_nn::{LayerNorm, Linear, Matrix, NEVER, Precision};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;

/// What a network can say. The aliases are the names in format 1 of the heads file.
#[derive(Clone, Deserialize)]
pub(crate) struct Labels {
    pub(crate) roles: Vec<bisrl_core::Role>,
    #[serde(default)]
    pub(crate) upos: Vec<String>,
    #[serde(default)]
    pub(crate) xpos: Vec<String>,
    #[serde(default)]
    pub(crate) relations: Vec<String>,
    #[serde(alias = "styles")]
    pub(crate) treebanks: usize,
    pub(crate) languages: BTreeMap<String, Language>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(crate) struct Language {
    /// The row of the treebank embedding, which says whose conventions to follow.
    #[serde(alias = "style")]
    pub(crate) treebank: usize,
    pub(crate) spaced: bool,
    /// Only the pretrained encoder has seen it.
    #[serde(skip)]
    pub(crate) untrained: bool,
}

/// A file's description of itself, with its version, which is under `key` and at most `newest`.
pub(crate) fn describe<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    (kind, key, newest): (&str, &str, u64),
) -> Result<(T, u64), Error> {
    let bad = |cause: &dyn Display| {
        Error::file(path, format_args!("not a {kind} file that this bisrl reads: {cause}"))
    };
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| bad(&error))?;
    let text = header.metadata().as_ref().and_then(|metadata| metadata.get("bisrl"));
    let text = text.ok_or_else(|| bad(&"it has no description"))?;
    let about: serde_json::Value = serde_json::from_str(text).map_err(|error| bad(&error))?;
    let version = about[key].as_u64().ok_or_else(|| bad(&"it is of another kind"))?;
    if !(1..=newest).contains(&version) {
        return Err(bad(&format_args!(
            "its format is {version}, and the newest known is {newest}"
        )));
    }
    let labels = Labels::deserialize(&about["labels"]).map_err(|error| bad(&error))?;
    if labels.languages.values().any(|language| language.treebank >= labels.treebanks) {
        return Err(bad(&"a language's treebank is out of range"));
    }
    Ok((T::deserialize(about).map_err(|error| bad(&error))?, version))
}

/// Every tensor is asked for with its shape, so what loads fits together.
pub(crate) struct Tensors<'a> {
    path: &'a Path,
    tensors: SafeTensors<'a>,
    /// The arithmetic of the layers that are made of these tensors.
    pub(crate) precision: Precision,
    /// Layers that this file has under another name: ours, then the file's.
    pub(crate) renamed: &'static [(&'static str, &'static str)],
}

impl<'a> Tensors<'a> {
    pub(crate) fn new(
        path: &'a Path,
        bytes: &'a [u8],
        precision: Precision,
    ) -> Result<Self, Error> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| Error::file(path, error))?;
        Ok(Self { path, tensors, precision, renamed: &[] })
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::file(self.path, cause)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.view(name).is_ok()
    }

    pub(crate) fn view(&self, name: &str) -> Result<TensorView<'a>, Error> {
        let stored =
            |(ours, theirs): &(&str, &str)| Some(format!("{theirs}{}", name.strip_prefix(ours)?));
        let stored = self.renamed.iter().find_map(stored);
        self.tensors.tensor(stored.as_deref().unwrap_or(name)).map_err(|error| self.error(error))
    }

    /// The bytes of a tensor of this type and shape.
    pub(crate) fn bytes(
        &self,
        name: &str,
        kind: Dtype,
        shape: &[usize],
    ) -> Result<&'a [u8], Error> {
        let view = self.view(name)?;
        if view.dtype() != kind || view.shape() != shape || shape.contains(&0) {
            let (found, size) = (view.dtype(), view.shape());
            return Err(
                self.error(format_args!("{name} is {found} {size:?}, not {kind} {shape:?}"))
            );
        }
        Ok(view.data())
    }

    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let values: Vec<f32> = floats(self.bytes(name, Dtype::F32, shape)?).collect();
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Err(self.error(format_args!("{name} is not finite")));
        }
        Ok(values)
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, Error> {
        self.floats(name, &[length])
    }

    /// A matrix of floats, of scaled bytes or of scaled half-bytes.
    pub(crate) fn matrix(&self, name: &str, height: usize, width: usize) -> Result<Matrix, Error> {
        let mut matrix = match self.view(name)?.dtype() {
            Dtype::I8 => {
                let bytes = self.bytes(name, Dtype::I8, &[height, width])?;
                Matrix::from_values(width, bytes.iter().map(|byte| f32::from(byte.cast_signed())))
            }
            Dtype::U8 if width.is_multiple_of(2) => {
                let bytes = self.bytes(name, Dtype::U8, &[height, width / 2])?;
                let halves = |byte: &u8| [byte & 15, byte >> 4].map(|half| f32::from(half) - 7.5);
                Matrix::concat(width, [bytes.iter().map(halves).collect::<Vec<_>>().as_flattened()])
            }
            _ => return Ok(Matrix::concat(width, [&self.floats(name, &[height, width])?[..]])),
        };
        for (row, scale) in matrix.rows_mut().zip(self.vector(&format!("{name}.scale"), height)?) {
            row.iter_mut().for_each(|value| *value *= scale);
        }
        Ok(matrix)
    }

    pub(crate) fn linear(
        &self,
        name: &str,
        [inputs, outputs]: [usize; 2],
    ) -> Result<Linear, Error> {
        let weights = self.matrix(&format!("{name}.weight"), outputs, inputs)?;
        Ok(Linear::new(&weights, self.vector(&format!("{name}.bias"), outputs)?, self.precision))
    }

    /// Layers with one input, each with its number of outputs, as one layer. Outputs of [`NEVER`]
    /// follow, up to a number that is quick to work out.
    pub(crate) fn stacked(&self, layers: &[(&str, usize)], inputs: usize) -> Result<Linear, Error> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for &(name, outputs) in layers {
            weights.push(self.matrix(&format!("{name}.weight"), outputs, inputs)?);
            bias.extend(self.vector(&format!("{name}.bias"), outputs)?);
        }
        let outputs = bias.len().next_multiple_of(Linear::OUTPUT_UNIT);
        weights.push(Matrix::zeros(outputs - bias.len(), inputs));
        bias.resize(outputs, NEVER);
        let weights = Matrix::concat(inputs, weights.iter().map(Matrix::values));
        Ok(Linear::new(&weights, bias, self.precision))
    }

    pub(crate) fn norm(&self, name: &str, width: usize, epsilon: f32) -> Result<LayerNorm, Error> {
        let vector = |kind| self.vector(&format!("{name}.{kind}"), width);
        Ok(LayerNorm::new(vector("weight")?, vector("bias")?, epsilon))
    }
}

pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
}
