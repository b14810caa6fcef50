"""The heads file, which `bisrl-neural` loads.

It is a safetensors file. `heads.*` are the heads' weights, and `encoder.*` are changes to add to
the pretrained ones. Vectors are float32. A matrix is `NAME.scale[row]` times whole numbers: int8 in
the heads, and in the changes two to a byte, low half first, each less 7.5.
"""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from .batches import Labels
from .encoder import Encoder
from .network import Network

FORMAT = 1
FILES = ["config.json", "tokenizer.json", "model.safetensors"]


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


def write(path: Path, network: Network, labels: Labels, name: str | None, folder: Path) -> None:
    """`name` is the encoder's on the hub, if it came from there, and `folder` holds its files."""
    weights = {f"heads.{key}": value.cpu() for key, value in network.heads.state_dict().items()}
    for key, value in network.encoder.state_dict().items():
        change = value.cpu() - network.encoder.pretrained[key]
        if change.any():
            weights[f"encoder.{key}"] = change
    for key, value in list(weights.items()):
        if value.dim() == 2:
            quantise = _bytes if key.startswith("heads.") else _nibbles
            weights[key], weights[f"{key}.scale"] = quantise(value)
    about = {
        "format": FORMAT,
        "encoder": name,
        "revision": folder.name if folder.parent.name == "snapshots" else "main",
        "checksums": {file: _checksum(folder / file) for file in FILES},
        "labels": asdict(labels),
    }
    partial = path.with_name(path.name + ".part")
    partial.write_bytes(save(weights, {"bisrl": json.dumps(about)}))
    partial.replace(path)


def describe(path: Path) -> dict[str, Any]:
    with safe_open(path, "pt") as file:
        return json.loads(file.metadata()["bisrl"])


def read(path: Path, folder: Path) -> tuple[Network, Labels]:
    """The network as Rust sees it, ready to label."""
    labels = Labels(**describe(path)["labels"])
    network = Network(Encoder(folder), labels)
    stored, state = load_file(path), network.state_dict()
    for key, value in stored.items():
        if value.dtype == torch.uint8:
            value = torch.stack([value & 15, value >> 4], 2).flatten(1) - 7.5
        if value.dim() == 2:
            value = value * stored[f"{key}.scale"][:, None]
        if not key.endswith(".scale"):
            state[key].copy_(state[key] + value if key.startswith("encoder.") else value)
    return network.eval(), labels
