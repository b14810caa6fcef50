"""The layers that the networks are built from. `bisrl-nn` computes the same in Rust."""

import torch
from torch import Tensor, nn
from torch.nn import functional

MAX_DISTANCE = 24  # Longer distances between words share one embedding.


def drop(x: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout that draws a byte for each element, which is several times faster on a CPU."""
    if not training:
        return x
    level = round(256 * rate)
    noise = torch.empty((x.numel() + 7) // 8, dtype=torch.int64, device=x.device)
    noise = noise.random_(-(2**63), None).view(torch.uint8)[: x.numel()].view(x.shape)
    return x * (noise >= level).to(x.dtype).mul_(256 / (256 - level))


def rows(x: Tensor, training: bool) -> Tensor:
    """`x` as a matrix. Training pads it, since each new height costs the CPU a new kernel."""
    x = x.flatten(0, -2)
    extra = -len(x) % 32 if training else 0
    return functional.pad(x, (0, 0, 0, extra)) if extra else x


def unrows(x: Tensor, shape: torch.Size) -> Tensor:
    return x[: shape.numel()].unflatten(0, shape)


def take(x: Tensor, places: Tensor) -> Tensor:
    """`x[b, places[b, i]]`"""
    starts = torch.arange(len(x), device=x.device)[:, None] * x.shape[1]
    return x.flatten(0, 1).index_select(0, (places + starts).flatten()).unflatten(0, places.shape)


def distances(origins: Tensor, count: int) -> Tensor:
    """The embedding row for the distance from each origin to each of `count` words."""
    way = torch.arange(count, device=origins.device) - origins[..., None]
    return way.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE


class Dense(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return unrows(super().forward(rows(input, self.training)), input.shape[:-1])


class ResidualBiLstm(nn.Module):
    """norm(x + BiLSTM(x))"""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.ahead = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        count = x.shape[1]
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(count, device=x.device)) % count
        x = drop(x, self.dropout, self.training)
        both = [self.ahead(x)[0], take(self.back(take(x, mirror))[0], mirror)]
        return drop(self.norm(x + torch.cat(both, 2)), self.dropout, self.training)


class Pointer(nn.Module):
    """score(i, j) = query(x_i) · key(x_j) / √size + distance[j - i]"""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.query = Dense(width, size)
        self.key = Dense(width, size)
        self.distance = nn.Parameter(-0.1 * torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1.0).abs())

    def forward(self, x: Tensor) -> Tensor:
        count = x.shape[1]
        scores = (self.query(x) @ self.key(x).transpose(1, 2)).float() / self.key.out_features**0.5
        return scores + self.distance[distances(torch.arange(count, device=x.device), count)]
