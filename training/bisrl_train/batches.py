"""Sentences as padded tensors."""

import random
from dataclasses import dataclass

import torch
from torch import Tensor

from .corpus import Sentence
from .pieces import Pieces, Splitter

IGNORED = -100


@dataclass
class Labels:
    """What a model can say. A style is one training file's way of annotating."""

    roles: list[str]
    tags: list[str]
    relations: list[str]
    styles: int
    languages: dict[str, dict[str, int]]  # Each has a `style`, and is `spaced` or not.


@dataclass
class Example:
    sentence: Sentence
    pieces: Pieces
    style: int
    spaced: bool


def group(examples: list[Example], size: int, chance: random.Random) -> list[list[Example]]:
    """Shuffled batches of about `size` pieces, each of sentences of about one length."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.pieces.ids) + 2 * chance.random()):
        if batches[-1] and (len(batches[-1]) + 1) * (len(example.pieces.ids) + 2) > size:
            batches.append([])
        batches[-1].append(example)
    chance.shuffle(batches)
    return batches


class Batch:
    def __init__(
        self, examples: list[Example], splitter: Splitter, labels: Labels, device: torch.device
    ) -> None:
        self.device = device
        pieces = [example.pieces for example in examples]
        sentences = [example.sentence for example in examples]
        self.ids = self.pad([[splitter.open, *p.ids, splitter.close] for p in pieces])
        self.piece_mask = self.pad([[1] * (len(p.ids) + 2) for p in pieces]).bool()
        self.word_mask = self.pad([[1] * len(p.firsts) for p in pieces]).bool()
        self.styles = self.pad([[example.style] for example in examples])
        self.firsts = self.characters(pieces, [p.firsts for p in pieces])
        self.lasts = self.characters(pieces, [p.lasts for p in pieces])

        self.unspaced = [row for row, example in enumerate(examples) if not example.spaced]
        if self.unspaced:
            texts = [pieces[row] for row in self.unspaced]
            self.text = self.characters(texts, [list(range(len(p.owners))) for p in texts])
            opens = [[int(at in p.firsts) for at in range(len(p.owners))] for p in texts]
            self.opens = self.pad(opens, IGNORED)

        self.tags = self.named([s.tags for s in sentences], labels.tags)
        self.relations = self.named([s.relations for s in sentences], labels.relations)
        self.parents = self.pad([s.parents for s in sentences], IGNORED)
        marks = [[int(at in s.frames) for at in range(len(s.words))] for s in sentences]
        self.predicates = self.pad(marks, IGNORED)
        self.frames = (self.predicates == 1).nonzero()
        self.add_arguments(sentences, labels.roles)

    def add_arguments(self, sentences: list[Sentence], roles: list[str]) -> None:
        """For each frame and word, the role that it heads and the one that covers it; 0 is none."""
        headed: list[list[int]] = []
        covered, arguments = [], []
        for sentence in sentences:
            for _, frame in sorted(sentence.frames.items()):
                heads, cover = [0] * len(sentence.words), [0] * len(sentence.words)
                for a in (a for a in frame if a.role in roles):
                    heads[a.head] = roles.index(a.role) + 1
                    cover[a.first : a.last + 1] = [heads[a.head]] * (a.last + 1 - a.first)
                    arguments.append([len(headed), a.head, a.first, a.last])
                headed.append(heads)
                covered.append(cover)
        width = self.word_mask.shape[1]
        self.headed = self.pad(headed, IGNORED, width)
        self.covered = self.pad(covered, IGNORED, width)
        self.arguments = self.pad(arguments, width=4)

    def pad(self, rows: list[list[int]], filler: int = 0, width: int = 0) -> Tensor:
        width = width or max(map(len, rows))
        padded = [row + [filler] * (width - len(row)) for row in rows]
        return torch.tensor(padded, dtype=torch.long, device=self.device).view(-1, width)

    def named(self, rows: list[list[str]], names: list[str]) -> Tensor:
        numbers = {name: number for number, name in enumerate(names)}
        return self.pad([[numbers.get(name, IGNORED) for name in row] for row in rows], IGNORED)

    def characters(self, pieces: list[Pieces], chosen: list[list[int]]) -> tuple[Tensor, ...]:
        """The piece, letter and place of the chosen characters."""
        pairs = list(zip(pieces, chosen, strict=True))
        return (
            self.pad([[p.owners[at] + 1 for at in row] for p, row in pairs]),
            self.pad([[p.letters[at] for at in row] for p, row in pairs]),
            self.pad([[p.places[at] for at in row] for p, row in pairs]),
        )
