"""The heads on a pretrained transformer: the accurate mode, and the small networks' teacher."""

from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Inputs, mask, pad
from .examples import Labels
from .layers import Dense, drop, take, unrows
from .network import Network
from .pieces import Splitter
from .text import Text
from .transformer import Transformer

DROPOUT = 0.15
HIDDEN_PIECES = 0.05  # In training, this share of the pieces is replaced by the unknown one.


class Pooling(nn.Module):
    """From the transformer's layers to characters, word starts and words."""

    def __init__(self, width: int, depth: int, treebanks: int) -> None:
        super().__init__()
        narrow = width // 2
        self.mix = nn.Parameter(torch.linspace(-2, 1, depth))
        self.mix_norm = nn.LayerNorm(width)
        self.char_embedding = Dense(width, width)
        self.place = nn.Embedding(4, width)
        self.treebank_embedding = nn.Embedding(treebanks, width)
        self.character = Dense(width, narrow)
        self.neighbours = Dense(4 * narrow, narrow)
        self.word_starts = Dense(narrow, 2)
        self.word = Dense(2 * width, width)
        for embedding in (self.place, self.treebank_embedding):
            nn.init.normal_(embedding.weight, std=0.2)


class LargeNetwork(Network):
    def __init__(self, folder: Path, labels: Labels) -> None:
        encoder = Transformer(folder)
        super().__init__(encoder.width, labels, DROPOUT)
        self.encoder = encoder
        self.pooling = Pooling(encoder.width, len(encoder.layers), labels.treebanks)
        self.splitter = Splitter(folder / "tokenizer.json")
        self.split = lru_cache(4096)(self.splitter.split)

    def length(self, text: Text) -> int | None:
        count = len(self.split(text.characters).ids) + 2
        return count if count <= len(self.encoder.positions) else None

    def encode(self, inputs: Inputs) -> Tensor:
        splitter, pooling, device = self.splitter, self.pooling, inputs.device
        room = len(self.encoder.positions) - 2
        pieces = [self.split(text.characters).ids[:room] for text in inputs.texts]
        ids = pad([[splitter.open, *some, splitter.close] for some in pieces], device)
        if self.training:
            hidden = torch.rand(ids.shape, device=device) < HIDDEN_PIECES
            ids = ids.masked_fill(hidden, splitter.unknown)
        layers = self.encoder(ids, mask([len(some) + 2 for some in pieces], device))
        mixed = sum(share * x for share, x in zip(pooling.mix.softmax(0), layers, strict=True))
        states = unrows(drop(pooling.mix_norm(mixed), 0.1, self.training), ids.shape)
        treebanks = torch.tensor(inputs.treebanks, device=device)
        return states + pooling.treebank_embedding(treebanks)[:, None]

    def _characters(self, states: Tensor, texts: list[Text], chosen: list[list[int]]) -> Tensor:
        """A character's vector: its piece's state, its own embedding and its place in the piece."""
        pairs = [(self.split(t.characters), some) for t, some in zip(texts, chosen, strict=True)]
        owners = pad([[p.owners[at] + 1 for at in some] for p, some in pairs], states.device)
        ids = pad([[p.char_ids[at] for at in some] for p, some in pairs], states.device)
        places = pad([[p.places[at] for at in some] for p, some in pairs], states.device)
        alone = functional.layer_norm(self.encoder.words[ids], [self.encoder.width])
        own = self.pooling.char_embedding(alone) + self.pooling.place(places)
        return take(states, owners.clamp_max(states.shape[1] - 1)) + own

    def word_starts(self, states: Tensor, inputs: Inputs) -> Tensor:
        """Scores each gap from the two characters on either side."""
        pooling, texts = self.pooling, [inputs.texts[row] for row in inputs.unspaced]
        lengths = [len(text.characters) for text in texts]
        x = self._characters(states[inputs.unspaced], texts, [list(range(n)) for n in lengths])
        x = functional.gelu(pooling.character(x)) * mask(lengths, inputs.device)[..., None]
        x = functional.pad(x, (0, 0, 2, 1))
        around = torch.cat([x[:, shift : shift + max(lengths)] for shift in range(4)], 2)
        hidden = functional.gelu(pooling.neighbours(around))
        return pooling.word_starts(drop(hidden, DROPOUT, self.training)).float()

    def word_vectors(self, states: Tensor, inputs: Inputs) -> Tensor:
        texts = inputs.texts
        firsts = self._characters(states, texts, [text.firsts for text in texts])
        lasts = self._characters(states, texts, [text.lasts for text in texts])
        return self.pooling.word(torch.cat([firsts, lasts], 2))
