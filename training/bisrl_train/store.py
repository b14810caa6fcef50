"""The heads file and the network file, which `bisrl-neural` loads.

Both are safetensors files, described by JSON under the metadata key `bisrl`. Vectors are float32.
A matrix is `NAME.scale[row]` times whole numbers, in int8. In a heads file, `encoder.*` are changes
to add to the pretrained weights; their matrices hold two numbers to a byte, low half first, each
less 7.5. In a network file, `keys.*` are the tables' keys, as lines of UTF-8.
"""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import snapshot_download
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from .corpus import InputError
from .examples import Labels
from .large import LargeNetwork
from .network import Network
from .small import Shape, SmallNetwork

HEADS_FORMAT = 2
NETWORK_FORMAT = 1
FILES = ["config.json", "tokenizer.json", "model.safetensors"]

# The names that format 1 of the heads file has in another place.
FORMAT_1_NAMES = {
    "heads.kinship": "heads.tree_features",
    "heads.letter": "pooling.char_embedding",
    "heads.style": "pooling.treebank_embedding",
    "heads.opens": "pooling.word_starts",
} | {
    f"heads.{name}": f"pooling.{name}"
    for name in ("mix", "mix_norm", "place", "character", "neighbours", "word")
}

Weights = dict[str, Tensor]


def encoder_folder(name: str, revision: str = "main") -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=FILES))
    except (OSError, ValueError) as error:
        raise InputError(f"--encoder {name} is no folder, and the hub says: {error}") from error


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _bytes(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scale = matrix.abs().amax(1).clamp_min(1e-12) / 127
    return (matrix / scale[:, None]).round().to(torch.int8), scale


def _nibbles(matrix: Tensor) -> tuple[Tensor, Tensor]:
    # Sixteen even levels fit a normal distribution best at 0.335 deviations apart.
    scale = 0.335 * matrix.square().mean(1).sqrt().clamp_min(1e-12)
    levels = (matrix / scale[:, None] + 7.5).round().clamp(0, 15).to(torch.uint8)
    return levels[:, 0::2] | levels[:, 1::2] << 4, scale


def _write(path: Path, weights: Weights, about: dict[str, Any]) -> None:
    for key, value in list(weights.items()):
        if value.dim() == 2:
            quantise = _nibbles if key.startswith("encoder.") else _bytes
            weights[key], weights[f"{key}.scale"] = quantise(value)
    partial = path.with_name(path.name + ".part")
    partial.write_bytes(save(weights, {"bisrl": json.dumps(about)}))
    partial.replace(path)


def write_heads(path: Path, network: LargeNetwork, name: str | None, folder: Path) -> None:
    """`name` is the encoder's on the hub, if it came from there, and `folder` holds its files."""
    weights = {key: value.cpu() for key, value in network.state_dict().items()}
    for key, pretrained in network.encoder.pretrained.items():
        if (change := weights.pop(f"encoder.{key}") - pretrained).any():
            weights[f"encoder.{key}"] = change
    about = {
        "format": HEADS_FORMAT,
        "encoder": name,
        "revision": folder.name if folder.parent.name == "snapshots" else "main",
        "checksums": {file: _checksum(folder / file) for file in FILES},
        "labels": asdict(network.labels),
    }
    _write(path, weights, about)


def write_network(path: Path, network: SmallNetwork) -> None:
    weights = {key: value.cpu() for key, value in network.state_dict().items()}
    for name, keys in network.tables.items():
        lines = "".join(key + "\n" for key in keys).encode()
        weights[f"keys.{name}"] = torch.tensor(list(lines), dtype=torch.uint8)
    shape, labels = asdict(network.shape), asdict(network.labels)
    _write(path, weights, {"network": NETWORK_FORMAT, "shape": shape, "labels": labels})


def describe(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            about = json.loads(file.metadata()["bisrl"])
    except (SafetensorError, KeyError, TypeError) as error:
        raise InputError(f"{path} is no heads file or network file: {error}") from error
    if about.get("format") == 1:
        old = about["labels"]
        languages = {
            name: {"treebank": language["style"], "spaced": language["spaced"]}
            for name, language in old["languages"].items()
        }
        labels = Labels(old["roles"], ["X"], ["_"], ["dep", "root"], old["styles"], languages)
        about["labels"] = asdict(labels)
    return about


def _weights(stored: Weights, renamed: dict[str, str]) -> Weights:
    weights = {}
    for key, value in stored.items():
        if value.dim() == 2:
            if value.dtype == torch.uint8:
                value = torch.stack([value & 15, value >> 4], 2).flatten(1) - 7.5
            value = value * stored[f"{key}.scale"][:, None]
        if not key.endswith(".scale") and not key.startswith("keys."):
            layer = ".".join(key.split(".")[:2])
            weights[renamed.get(layer, layer) + key[len(layer) :]] = value
    return weights


def read(path: Path, encoder: str | None = None) -> Network:
    """The network of either kind of file. `encoder` replaces the one that a heads file names."""
    about, stored = describe(path), load_file(path)
    labels = Labels(**about["labels"])
    network: Network
    if "network" in about:
        tables = {
            key.removeprefix("keys."): value.numpy().tobytes().decode().split("\n")[:-1]
            for key, value in stored.items()
            if key.startswith("keys.")
        }
        network = SmallNetwork(tables, Shape(**about["shape"]), labels)
    elif name := encoder or about["encoder"]:
        network = LargeNetwork(encoder_folder(name, about["revision"]), labels)
    else:
        raise InputError(f"{path} was trained on an encoder in a folder: name it with --encoder")
    state = network.state_dict()
    for key, value in _weights(stored, FORMAT_1_NAMES if about.get("format") == 1 else {}).items():
        state[key].copy_(state[key] + value if key.startswith("encoder.") else value)
    return network.eval()
