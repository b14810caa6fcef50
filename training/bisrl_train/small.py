"""The small network: embeddings under a few BiLSTM layers, for one language."""

from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Inputs, mask, pad
from .examples import Labels
from .layers import Dense, ResidualBiLstm, take
from .network import Network
from .tables import GRAM_LENGTHS, Tables, affixes, fold
from .text import Text

DROPOUT = 0.05
EMBEDDING = 64  # The width of a word's row, and of an affix's.
GAP = 32  # The width of the layer that finds word starts.
MAX_LENGTH = 200


@dataclass(frozen=True)
class Shape:
    width: int
    depth: int  # BiLSTM layers over the words, with the one in the heads.
    char_width: int


class Embeddings(nn.Embedding):
    """Row 0 is for every key that the table lacks."""

    def __init__(self, keys: list[str], width: int, dropout: float) -> None:
        super().__init__(len(keys) + 1, width, sparse=True)
        nn.init.normal_(self.weight, std=0.1)
        self.rows = {key: row for row, key in enumerate(keys, 1)}
        self.dropout = dropout

    def drop(self, rows: Tensor) -> Tensor:
        """In training, some keys are treated as unknown."""
        if not self.training:
            return rows
        return rows * (torch.rand(rows.shape, device=rows.device) >= self.dropout)


class CharacterEncoder(nn.Module):
    """For a language without spaces: a state for each character, and where words start."""

    def __init__(self, tables: Tables, width: int) -> None:
        super().__init__()
        self.characters = Embeddings(tables["characters"], width, 0.005)
        self.grams = Embeddings(tables["grams"], width // 4, 0.04)
        self.gram = Dense(2 * len(GRAM_LENGTHS) * (width // 4), width)
        self.context = ResidualBiLstm(width, DROPOUT)
        self.gap = Dense(2 * width, GAP)
        self.word_starts = Dense(GAP, 2)

    def forward(self, inputs: Inputs) -> Tensor:
        """Each character sees the listed grams that start at it, and those that end at it."""
        texts, device = [fold(text.characters) for text in inputs.texts], inputs.device
        row, count = self.grams.rows.get, max(map(len, texts))
        starting, ending = [], []
        for n in GRAM_LENGTHS:
            rows = [[row(t[at : at + n], 0) for at in range(len(t) + 1 - n)] for t in texts]
            starting.append(self.grams.drop(pad(rows, device, width=count)))
            ending.append(functional.pad(starting[-1], (n - 1, 0))[:, :count])
        grams = self.grams(torch.stack(starting + ending, 2)).flatten(2)
        characters = pad([[self.characters.rows.get(c, 0) for c in t] for t in texts], device)
        x = self.characters(self.characters.drop(characters)) + self.gram(grams)
        return self.context(x, mask([len(text) for text in texts], device))


class SmallNetwork(Network):
    def __init__(self, tables: Tables, shape: Shape, labels: Labels) -> None:
        super().__init__(shape.width, labels, DROPOUT)
        self.tables, self.shape = tables, shape
        (language,) = labels.languages.values()
        self.spaced = bool(language["spaced"])
        self.word_table = Embeddings(tables["words"], EMBEDDING, 0.04)
        self.affix_table = Embeddings(tables["affixes"], EMBEDDING, 0.0)
        if not self.spaced:
            self.chars = CharacterEncoder(tables, shape.char_width)
        self.word = Dense(2 * EMBEDDING + (0 if self.spaced else 2 * shape.char_width), shape.width)
        layers = (ResidualBiLstm(shape.width, DROPOUT) for _ in range(shape.depth - 1))
        self.layers = nn.ModuleList(layers)
        self.rows = cache(self._rows)

    def _rows(self, word: str) -> list[int]:
        """The word's own row, and those of its affixes."""
        keys = affixes(word, self.spaced)
        own = self.word_table.rows.get(fold(word), 0)
        return [own, *(self.affix_table.rows.get(key, 0) for key in keys)]

    def length(self, text: Text) -> int | None:
        return len(text.firsts) + 1 if len(text.firsts) <= MAX_LENGTH else None

    def encode(self, inputs: Inputs) -> Tensor:
        return torch.empty(0) if self.spaced else self.chars(inputs)

    def word_starts(self, states: Tensor, inputs: Inputs) -> Tensor:
        before = functional.pad(states, (0, 0, 1, 0))[:, :-1]
        hidden = functional.gelu(self.chars.gap(torch.cat([before, states], 2)))
        return self.chars.word_starts(hidden).float()

    def word_vectors(self, states: Tensor, inputs: Inputs) -> Tensor:
        texts, device = inputs.texts, inputs.device
        flat = [[row for word in text.words() for row in self.rows(word)] for text in texts]
        rows = pad(flat, device).unflatten(1, (inputs.word_mask.shape[1], -1))
        own = self.word_table(self.word_table.drop(rows[..., 0]))
        parts = [own, self.affix_table(rows[..., 1:]).sum(2)]
        if not self.spaced:
            parts.append(take(states, pad([text.firsts for text in texts], device)))
            parts.append(take(states, pad([text.lasts for text in texts], device)))
        x = self.word(torch.cat(parts, 2))
        for layer in self.layers:
            x = layer(x, inputs.word_mask)
        return x
