//! Named tensors in safetensors files. `training/bisrl_train/store.py` describes the heads file.

use std::collections::BTreeMap;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

use crate::linear::Linear;
use crate::matrix::Matrix;
use crate::{Error, Precision};

const FORMAT: u32 = 1;

/// What a heads file says of itself.
#[derive(Deserialize)]
pub(crate) struct About {
    pub(crate) encoder: Option<String>,
    pub(crate) revision: String,
    pub(crate) checksums: BTreeMap<String, String>,
    pub(crate) labels: Labels,
}

#[derive(Deserialize)]
pub(crate) struct Labels {
    pub(crate) roles: Vec<bisrl_core::Role>,
    pub(crate) styles: usize,
    pub(crate) languages: BTreeMap<String, Language>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub(crate) struct Language {
    /// Which training file's conventions to follow.
    pub(crate) style: usize,
    pub(crate) spaced: bool,
}

impl About {
    pub(crate) fn read(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bad = |cause: &dyn std::fmt::Display| {
            Error::file(path, format_args!("not a heads file that this bisrl reads: {cause}"))
        };
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| bad(&error))?;
        let text = header.metadata().as_ref().and_then(|metadata| metadata.get("bisrl"));
        let text = text.ok_or_else(|| bad(&"it has no description"))?;
        let Version { format } = serde_json::from_str(text).map_err(|error| bad(&error))?;
        if format != FORMAT {
            return Err(bad(&format_args!("its format is {format}, not {FORMAT}")));
        }
        let about: Self = serde_json::from_str(text).map_err(|error| bad(&error))?;
        let Labels { styles, languages, .. } = &about.labels;
        if languages.values().any(|language| language.style >= *styles) {
            return Err(bad(&"a language's style is out of range"));
        }
        Ok(about)
    }
}

/// Every tensor is asked for with its shape, so what loads fits together.
pub(crate) struct Tensors<'a> {
    path: &'a Path,
    tensors: SafeTensors<'a>,
}

impl<'a> Tensors<'a> {
    pub(crate) fn new(path: &'a Path, bytes: &'a [u8]) -> Result<Self, Error> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| Error::file(path, error))?;
        Ok(Self { path, tensors })
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    fn view(&self, name: &str) -> Result<TensorView<'a>, Error> {
        self.tensors.tensor(name).map_err(|error| Error::file(self.path, error))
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
            let cause =
                format!("{name} is {} {:?}, not {kind} {shape:?}", view.dtype(), view.shape());
            return Err(Error::file(self.path, cause));
        }
        Ok(view.data())
    }

    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let values: Vec<f32> = floats(self.bytes(name, Dtype::F32, shape)?).collect();
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            return Err(Error::file(self.path, format_args!("{name} is not finite")));
        }
        Ok(values)
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>, Error> {
        self.floats(name, &[length])
    }

    /// A matrix of floats, of scaled bytes or of scaled half-bytes.
    pub(crate) fn matrix(&self, name: &str, height: usize, width: usize) -> Result<Matrix, Error> {
        let values = match self.view(name)?.dtype() {
            Dtype::I8 => {
                let bytes = self.bytes(name, Dtype::I8, &[height, width])?;
                bytes.iter().map(|byte| f32::from(byte.cast_signed())).collect()
            }
            Dtype::U8 if width.is_multiple_of(2) => {
                let bytes = self.bytes(name, Dtype::U8, &[height, width / 2])?;
                let halves = |byte: &u8| [byte & 15, byte >> 4].map(|half| f32::from(half) - 7.5);
                bytes.iter().map(halves).collect::<Vec<_>>().into_flattened()
            }
            _ => return Ok(Matrix { width, values: self.floats(name, &[height, width])? }),
        };
        let mut matrix = Matrix { width, values };
        for (row, scale) in matrix.rows_mut().zip(self.vector(&format!("{name}.scale"), height)?) {
            row.iter_mut().for_each(|value| *value *= scale);
        }
        Ok(matrix)
    }

    pub(crate) fn linear(
        &self,
        name: &str,
        [inputs, outputs]: [usize; 2],
        precision: Precision,
    ) -> Result<Linear, Error> {
        let weights = self.matrix(&format!("{name}.weight"), outputs, inputs)?;
        Ok(Linear::new(&weights, self.vector(&format!("{name}.bias"), outputs)?, precision))
    }
}

pub(crate) fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
}
