"""The pretrained transformer: BERT's layers, with XLM-RoBERTa's vocabulary."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .layers import drop, rows, unrows

# Our name for each part of a layer, and the checkpoint's. `bisrl-neural` has the same table.
PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "merge_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "shrink": ["output.dense"],
    "shrink_norm": ["output.LayerNorm"],
}


class Layer(nn.Module):
    def __init__(self, width: int, inner: int, heads: int, epsilon: float) -> None:
        super().__init__()
        self.heads = heads
        self.attend = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.merge_norm = nn.LayerNorm(width, epsilon)
        self.expand = nn.Linear(width, inner)
        self.shrink = nn.Linear(inner, width)
        self.shrink_norm = nn.LayerNorm(width, epsilon)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        """`x` has a row for each piece, and `mask` is (sentences, pieces)."""
        # On a CPU the fused attention's backward pass is several times slower than this.
        parts = unrows(self.attend(x), mask.shape).unflatten(2, (3, self.heads, -1))
        parts = parts.permute(2, 0, 3, 1, 4)
        query, key, value = parts.to(torch.float32, memory_format=torch.contiguous_format)
        with torch.autocast(x.device.type, enabled=False):
            scores = torch.add(mask[:, None, None], query @ key.mT, alpha=key.shape[3] ** -0.5)
            seen = scores.softmax(3) @ value
        seen = self.merge(rows(seen.transpose(1, 2).flatten(2), self.training))
        x = self.merge_norm(x + drop(seen, 0.1, self.training))
        change = self.shrink(functional.gelu(self.expand(x)))
        return self.shrink_norm(x + drop(change, 0.1, self.training))


class Transformer(nn.Module):
    """Only the layers are parameters: the embeddings stay as they came."""

    words: Tensor
    positions: Tensor

    def __init__(self, folder: Path) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        stored = load_file(folder / "model.safetensors")
        weights = {name.removeprefix("roberta."): value for name, value in stored.items()}
        self.width, epsilon = config["hidden_size"], config["layer_norm_eps"]
        skipped = 2 if config["model_type"] == "xlm-roberta" else 0
        positions = weights["embeddings.position_embeddings.weight"][skipped:]
        positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        self.register_buffer("words", weights["embeddings.word_embeddings.weight"], False)
        self.register_buffer("positions", positions, False)
        self.norm = nn.LayerNorm(self.width, epsilon).requires_grad_(False)
        self.layers = nn.ModuleList(
            Layer(self.width, config["intermediate_size"], config["num_attention_heads"], epsilon)
            for _ in range(config["num_hidden_layers"])
        )
        self.pretrained = {}
        for kind in ("weight", "bias"):
            self.pretrained[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
            for index in range(len(self.layers)):
                for ours, theirs in PARTS.items():
                    parts = [weights[f"encoder.layer.{index}.{name}.{kind}"] for name in theirs]
                    self.pretrained[f"layers.{index}.{ours}.{kind}"] = torch.cat(parts)
        self.load_state_dict(self.pretrained)

    def forward(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """The output of each layer, as `rows`."""
        x = rows(self.norm(self.words[ids] + self.positions[: ids.shape[1]]), self.training)
        mask = torch.where(mask, 0.0, -1e4)
        outputs = []
        for layer in self.layers:
            x = layer(x, mask)
            outputs.append(x)
        return outputs
