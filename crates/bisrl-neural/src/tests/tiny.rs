//! A tiny random encoder with heads, on disk.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::heads_file::About;
use crate::hub::{CONFIG, FILES, TOKENIZER, WEIGHTS, checksum};
use crate::{Encoder, Error, Options, Precision};

pub(super) const REVISION: &str = "0123abcd";
const WIDTH: usize = 64;
const PIECES: &str = "<s> <pad> </s> <unk> ▁ ▁the ▁cat ▁eat s ▁fish . 猫 吃 鱼 的鱼 的 我 。";

#[derive(Default)]
pub(super) struct Shapes(pub(super) BTreeMap<String, Vec<usize>>);

impl Shapes {
    fn add(&mut self, name: &str, shape: &[usize]) {
        self.0.insert(name.to_owned(), shape.to_vec());
    }

    /// A weight of this shape, and its bias.
    fn layer(&mut self, name: &str, shape: &[usize]) {
        self.add(&format!("{name}.weight"), shape);
        self.add(&format!("{name}.bias"), &shape[..1]);
    }

    fn write(&self, path: &Path, about: &Value) {
        let mut random = fastrand::Rng::with_seed(8);
        let mut fill = |shape: &Vec<usize>| -> Vec<u8> {
            let scale =
                if let [_, inputs] = shape[..] { 5.0 / (inputs as f32).sqrt() } else { 2.0 };
            let values = (0..shape.iter().product()).map(|_| (random.f32() - 0.5) * scale);
            values.flat_map(f32::to_le_bytes).collect()
        };
        let data: Vec<_> = self.0.values().map(&mut fill).collect();
        let views = self.0.iter().zip(&data).map(|((name, shape), data)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), data).unwrap())
        });
        let metadata = [("bisrl".to_owned(), about.to_string())].into();
        safetensors::serialize_to_file(views, Some(metadata), path).unwrap();
    }
}

fn pretrained() -> Shapes {
    let mut shapes = Shapes::default();
    for (name, rows) in [("word", PIECES.split(' ').count()), ("position", 24), ("token_type", 2)] {
        shapes.add(&format!("embeddings.{name}_embeddings.weight"), &[rows, WIDTH]);
    }
    shapes.layer("embeddings.LayerNorm", &[WIDTH]);
    for layer in 0..2 {
        for part in ["self.query", "self.key", "self.value", "output.dense"] {
            shapes.layer(&format!("encoder.layer.{layer}.attention.{part}"), &[WIDTH, WIDTH]);
        }
        for part in ["intermediate", "output"] {
            shapes.layer(&format!("encoder.layer.{layer}.{part}.dense"), &[WIDTH, WIDTH]);
        }
        for part in ["attention.output", "output"] {
            shapes.layer(&format!("encoder.layer.{layer}.{part}.LayerNorm"), &[WIDTH]);
        }
    }
    shapes
}

fn heads() -> Shapes {
    let (wide, narrow, mut shapes) = (WIDTH, WIDTH / 2, Shapes::default());
    shapes.add("pooling.mix", &[2]);
    shapes.layer("pooling.mix_norm", &[wide]);
    for (name, outputs, inputs) in [
        ("treebank_embedding", 2, wide),
        ("place", 4, wide),
        ("char_embedding", wide, wide),
        ("character", narrow, wide),
        ("neighbours", narrow, 2 * wide),
        ("word_starts", 2, narrow),
        ("word", wide, 2 * wide),
    ] {
        shapes.layer(&format!("pooling.{name}"), &[outputs, inputs]);
    }
    for (name, outputs, inputs) in [
        ("upos", 3, wide),
        ("xpos", 2, wide),
        ("as_dependent", narrow, wide),
        ("as_parent", narrow, wide),
        ("relation", 3, narrow),
        ("nonverbal", 2, wide),
        ("predicate", 2, wide),
        ("as_argument", wide, wide),
        ("as_predicate", wide, wide),
        ("distance", 49, narrow),
        ("tree_features", narrow, 5),
        ("hidden", narrow, narrow),
        ("role", 3, narrow),
    ] {
        shapes.layer(&format!("heads.{name}"), &[outputs, inputs]);
    }
    for (name, width) in [("parent", wide), ("first", narrow), ("last", narrow)] {
        shapes.layer(&format!("heads.{name}.query"), &[width / 2, width]);
        shapes.layer(&format!("heads.{name}.key"), &[width / 2, width]);
        shapes.add(&format!("heads.{name}.distance"), &[49]);
    }
    for (name, width) in [("word_context", wide), ("frame_context", narrow)] {
        shapes.layer(&format!("heads.{name}.norm"), &[width]);
        for way in ["ahead", "back"] {
            for (kind, inputs) in [("ih", width), ("hh", width / 2)] {
                shapes.add(&format!("heads.{name}.{way}.weight_{kind}_l0"), &[2 * width, inputs]);
                shapes.add(&format!("heads.{name}.{way}.bias_{kind}_l0"), &[2 * width]);
            }
        }
    }
    shapes
}

pub(super) struct Tiny {
    pub(super) folder: TempDir,
    pub(super) about: Value,
    pub(super) heads: Shapes,
}

impl Tiny {
    pub(super) fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let path = |file| folder.path().join(file);
        let vocabulary: Vec<_> = PIECES.split(' ').map(|piece| (piece, -1.0)).collect();
        let config = json!({
            "model_type": "bert", "vocab_size": vocabulary.len(), "hidden_size": WIDTH,
            "intermediate_size": WIDTH, "num_hidden_layers": 2, "num_attention_heads": 4,
            "max_position_embeddings": 24, "layer_norm_eps": 1e-12,
        });
        let tokenizer = json!({
            "pre_tokenizer": {"type": "Metaspace", "replacement": "▁"},
            "truncation": {"max_length": 8, "strategy": "LongestFirst", "stride": 0},
            "model": {"type": "Unigram", "unk_id": 3, "vocab": vocabulary},
        });
        fs::write(path(CONFIG), config.to_string()).unwrap();
        fs::write(path(TOKENIZER), tokenizer.to_string()).unwrap();
        pretrained().write(&path(WEIGHTS), &Value::Null);
        let checksums = BTreeMap::from(FILES.map(|file| (file, checksum(&path(file)).unwrap())));
        let about = json!({
            "format": 2, "encoder": "test/tiny", "revision": REVISION, "checksums": checksums,
            "labels": {"roles": ["A0", "A1"], "upos": ["NOUN", "PUNCT", "VERB"], "xpos": ["NN", "VB"],
            "relations": ["nsubj", "obj", "root"], "treebanks": 2, "languages": {
                "zh": {"treebank": 0, "spaced": false}, "en": {"treebank": 1, "spaced": true},
            }},
        });
        Self { folder, about, heads: heads() }
    }

    pub(super) fn about(&self) -> About {
        serde_json::from_value(self.about.clone()).unwrap()
    }

    pub(super) fn load(&self, precision: Precision) -> Result<Encoder, Error> {
        let path = self.folder.path().join("heads.safetensors");
        self.heads.write(&path, &self.about);
        Encoder::from_dir(&self.folder, &Options { heads: Some(path), precision, quiet: true })
    }
}
