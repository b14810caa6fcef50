"""The heads on the encoder, and their losses. `bisrl-neural` computes the same in Rust."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import IGNORED, Batch, Labels
from .encoder import Encoder, drop, rows, unrows

NEVER = -1e4
REACH = 24  # Longer distances between words share one embedding.
DROPOUT = 0.15


def take(x: Tensor, places: Tensor) -> Tensor:
    """`x[b, places[b, i]]`"""
    starts = torch.arange(len(x), device=x.device)[:, None] * x.shape[1]
    return x.flatten(0, 1).index_select(0, (places + starts).flatten()).unflatten(0, places.shape)


def distances(origins: Tensor, count: int) -> Tensor:
    """The embedding row for the way from each origin to each of `count` words."""
    way = torch.arange(count, device=origins.device) - origins[..., None]
    return way.clamp(-REACH, REACH) + REACH


def loss(logits: Tensor, wanted: Tensor) -> Tensor:
    logits = logits.flatten(0, -2).float()
    return functional.cross_entropy(logits, wanted.flatten(), reduction="sum")


class Dense(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return unrows(super().forward(rows(input, self.training)), input.shape[:-1])


class Context(nn.Module):
    """norm(x + BiLSTM(x))"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, width // 2, batch_first=True)
        self.back = nn.LSTM(width, width // 2, batch_first=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        count = x.shape[1]
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(count, device=x.device)) % count
        x = drop(x, DROPOUT, self.training)
        both = [self.ahead(x)[0], take(self.back(take(x, mirror))[0], mirror)]
        return drop(self.norm(x + torch.cat(both, 2)), DROPOUT, self.training)


class Pointer(nn.Module):
    """score(i, j) = query(x_i) · key(x_j) / √size + distance[j - i]"""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.query = Dense(width, size)
        self.key = Dense(width, size)
        self.distance = nn.Parameter(-0.1 * torch.arange(-REACH, REACH + 1.0).abs())

    def forward(self, x: Tensor) -> Tensor:
        count = x.shape[1]
        scores = (self.query(x) @ self.key(x).transpose(1, 2)).float() / self.key.out_features**0.5
        return scores + self.distance[distances(torch.arange(count, device=x.device), count)]


@dataclass
class Words:
    vectors: Tensor
    parents: Tensor  # Logits; a root points at itself.
    predicates: Tensor
    opens: Tensor | None  # For each character of the unspaced sentences: does it open a word?


@dataclass
class Frames:
    """Logits for each frame and head word."""

    vectors: Tensor
    roles: Tensor
    firsts: Tensor
    lasts: Tensor


class Heads(nn.Module):
    def __init__(self, encoder: Encoder, labels: Labels) -> None:
        super().__init__()
        width, narrow = encoder.width, encoder.width // 2
        self.mix = nn.Parameter(torch.linspace(-2, 1, len(encoder.layers)))
        self.mix_norm = nn.LayerNorm(width)
        self.letter = Dense(width, width)
        self.place = nn.Embedding(4, width)
        self.style = nn.Embedding(labels.styles, width)
        self.character = Dense(width, narrow)
        self.neighbours = Dense(4 * narrow, narrow)
        self.opens = Dense(narrow, 2)
        self.word = Dense(2 * width, width)
        self.word_context = Context(width)
        self.parent = Pointer(width, narrow)
        self.predicate = Dense(width, 2)
        self.as_argument = Dense(width, 2 * narrow)
        self.as_predicate = Dense(width, 2 * narrow)
        self.distance = nn.Embedding(2 * REACH + 1, narrow)
        self.kinship = Dense(5, narrow)
        self.frame_context = Context(narrow)
        self.hidden = Dense(narrow, narrow)
        self.role = Dense(narrow, len(labels.roles) + 1)
        self.first = Pointer(narrow, narrow // 2)
        self.last = Pointer(narrow, narrow // 2)
        for embedding in (self.place, self.style, self.distance):
            nn.init.normal_(embedding.weight, std=0.2)


class Network(nn.Module):
    def __init__(self, encoder: Encoder, labels: Labels) -> None:
        super().__init__()
        self.encoder = encoder
        self.heads = Heads(encoder, labels)
        # These three only teach: they are not shipped.
        self.tag = Dense(encoder.width, len(labels.tags))
        self.relation = Dense(encoder.width, len(labels.relations))
        self.cover = Dense(encoder.width // 2, len(labels.roles) + 1)

    def characters(self, pieces: Tensor, chosen: tuple[Tensor, ...]) -> Tensor:
        owners, letters, places = chosen
        alone = functional.layer_norm(self.encoder.words[letters], [self.encoder.width])
        return take(pieces, owners) + self.heads.letter(alone) + self.heads.place(places)

    def words(self, batch: Batch) -> Words:
        heads = self.heads
        layers = self.encoder(batch.ids, batch.piece_mask)
        mixed = sum(share * x for share, x in zip(heads.mix.softmax(0), layers, strict=True))
        pieces = unrows(drop(heads.mix_norm(mixed), 0.1, self.training), batch.ids.shape)
        pieces = pieces + heads.style(batch.styles)
        ends = [self.characters(pieces, batch.firsts), self.characters(pieces, batch.lasts)]
        x = heads.word_context(heads.word(torch.cat(ends, 2)), batch.word_mask)
        parents = heads.parent(x).masked_fill(~batch.word_mask[:, None], NEVER)
        opens = self.boundaries(pieces[batch.unspaced], batch) if batch.unspaced else None
        return Words(x, parents, heads.predicate(x).float(), opens)

    def boundaries(self, pieces: Tensor, batch: Batch) -> Tensor:
        """Judges each gap from the two characters on either side."""
        x = functional.gelu(self.heads.character(self.characters(pieces, batch.text)))
        count = x.shape[1]
        x = functional.pad(x * (batch.opens != IGNORED)[..., None], (0, 0, 2, 1))
        around = torch.cat([x[:, shift : shift + count] for shift in range(4)], 2)
        hidden = functional.gelu(self.heads.neighbours(around))
        return self.heads.opens(drop(hidden, DROPOUT, self.training)).float()

    def frames(self, words: Words, mask: Tensor, chosen: Tensor) -> Frames:
        """Scores the arguments of each chosen (sentence, predicate)."""
        heads, (owners, predicates) = self.heads, chosen.unbind(1)
        count = mask.shape[1]
        word, word_gate = heads.as_argument(words.vectors).index_select(0, owners).chunk(2, 2)
        verb, verb_gate = heads.as_predicate(words.vectors[owners, predicates])[:, None].chunk(2, 2)
        x = word + verb + word_gate * verb_gate + heads.distance(distances(predicates, count))
        x = x + heads.kinship(kinship(words.parents.detach(), mask)[owners, predicates])
        x = heads.frame_context(functional.gelu(x), mask[owners])

        # A span holds its head, and stays on the head's side of the predicate.
        at = torch.arange(count, device=mask.device)
        side = (at - predicates[:, None]).sign()
        near = (side[:, :, None] == side[:, None]) & mask[owners][:, None]
        firsts = heads.first(x).masked_fill(~(near & (at <= at[:, None])), NEVER)
        lasts = heads.last(x).masked_fill(~(near & (at >= at[:, None])), NEVER)
        return Frames(x, heads.role(functional.gelu(heads.hidden(x))).float(), firsts, lasts)

    def forward(self, batch: Batch) -> Tensor:
        """The summed loss."""
        words = self.words(batch)
        total = loss(words.predicates, batch.predicates) + 0.5 * loss(words.parents, batch.parents)
        total += 0.3 * loss(self.tag(words.vectors), batch.tags)
        total += 0.3 * loss(self.relation(words.vectors), batch.relations)
        if words.opens is not None:
            total += loss(words.opens, batch.opens)
        if len(batch.frames):
            frames = self.frames(words, batch.word_mask, batch.frames)
            frame, head, first, last = batch.arguments.unbind(1)
            total += loss(frames.roles, batch.headed)
            total += loss(frames.firsts[frame, head], first) + loss(frames.lasts[frame, head], last)
            total += 0.1 * loss(self.cover(frames.vectors), batch.covered)
        return total


def kinship(parents: Tensor, mask: Tensor) -> Tensor:
    """`[b, p, w]`: how likely w is p's parent, child, sibling, grandparent and grandchild."""
    others = 1 - torch.eye(mask.shape[1], device=mask.device)
    up = parents.softmax(2) * others * mask[..., None]
    twice = up @ up
    return 4 * torch.stack([up, up.mT, up @ up.mT, twice, twice.mT], 3)
