"""Examples as padded tensors."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from .corpus import UNSET, Sentence
from .examples import Example, Labels
from .text import Text, join

IGNORED = -100
VERBAL = ("VERB", "AUX", UNSET)  # The tags that a verbal predicate may have.


def pad(rows: Sequence[list[int]], device: torch.device, filler: int = 0, width: int = 0) -> Tensor:
    width = width or max(map(len, rows))
    padded = [row + [filler] * (width - len(row)) for row in rows]
    return torch.tensor(padded, dtype=torch.long, device=device).view(-1, width)


def mask(lengths: list[int], device: torch.device) -> Tensor:
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]


def group(lengths: list[int], size: int, chance: random.Random) -> list[list[int]]:
    """Shuffled batches of indices. Each holds about `size` tokens, in sentences of one length."""
    batches: list[list[int]] = [[]]
    for at in sorted(range(len(lengths)), key=lambda at: lengths[at] + 2 * chance.random()):
        if batches[-1] and (len(batches[-1]) + 1) * lengths[at] > size:
            batches.append([])
        batches[-1].append(at)
    chance.shuffle(batches)
    return batches


class Inputs:
    """What a network reads."""

    def __init__(self, texts: list[Text], treebanks: list[int], device: torch.device) -> None:
        self.texts, self.treebanks, self.device = texts, treebanks, device
        self.word_mask = mask([len(text.firsts) for text in texts], device)
        self.unspaced = [row for row, text in enumerate(texts) if not text.spaced]

    @staticmethod
    def of(examples: list[Example], device: torch.device) -> "Inputs":
        texts = [join(example.sentence.words, example.spaced) for example in examples]
        return Inputs(texts, [example.treebank for example in examples], device)


class Targets:
    """What a network is to say."""

    def __init__(self, examples: list[Example], inputs: Inputs, labels: Labels) -> None:
        self.device, self.width = inputs.device, inputs.word_mask.shape[1]
        if inputs.unspaced:
            texts = [(inputs.texts[row], examples[row].word_starts) for row in inputs.unspaced]
            starts = [_word_starts(text) if learn else [] for text, learn in texts]
            longest = max(len(text.characters) for text, _ in texts)
            self.word_starts = pad(starts, self.device, IGNORED, longest)

        parsed = [e.sentence if e.syntax else Sentence([]) for e in examples]
        self.upos = self._named([s.upos for s in parsed], labels.upos)
        pairs = zip(parsed, examples, strict=True)
        self.xpos = self._named([s.xpos if e.roles else [] for s, e in pairs], labels.xpos)
        known = set(labels.relations)
        relations = [
            [r if r in known else r.partition(":")[0] for r in s.relations] for s in parsed
        ]
        self.relations = self._named(relations, labels.relations)
        self.parents = self._pad([s.parents for s in parsed])
        self.verbs = self._pad([_verbs(example) for example in examples])
        self.nonverbal = self._pad([_nonverbal(example) for example in examples])
        self._add_frames([example.sentence for example in examples], labels.roles)

    def _add_frames(self, sentences: list[Sentence], roles: list[str]) -> None:
        """For each frame and word, the role that it heads and the one that covers it; 0 is none."""
        numbers = {role: number for number, role in enumerate(roles, 1)}
        frames: list[list[int]] = []
        headed, covered, arguments = [], [], []
        for row, sentence in enumerate(sentences):
            for predicate, frame in sorted(sentence.frames.items()):
                heads, cover = [0] * len(sentence.words), [0] * len(sentence.words)
                for a in (a for a in frame.arguments if a.role in numbers):
                    heads[a.head] = numbers[a.role]
                    cover[a.first : a.last + 1] = [heads[a.head]] * (a.last + 1 - a.first)
                    arguments.append([len(frames), a.head, a.first, a.last])
                frames.append([row, predicate])
                headed.append(heads)
                covered.append(cover)
        self.frames = pad(frames, self.device, width=2)
        self.headed, self.covered = self._pad(headed), self._pad(covered)
        self.arguments = pad(arguments, self.device, width=4)

    def _pad(self, rows: list[list[int]]) -> Tensor:
        return pad(rows, self.device, IGNORED, self.width)

    def _named(self, rows: list[list[str]], names: list[str]) -> Tensor:
        numbers = {name: number for number, name in enumerate(names)}
        return self._pad([[numbers.get(name, IGNORED) for name in row] for row in rows])


def _word_starts(text: Text) -> list[int]:
    starts = [0] * len(text.characters)
    for first in text.firsts:
        starts[first] = 1
    return starts


def _verbs(example: Example) -> list[int]:
    """In a treebank with no roles, every verb and copula counts as a predicate."""
    s = example.sentence
    if example.roles:
        return [
            int(s.frames[at].verbal) if at in s.frames else IGNORED * (s.partial and tag in VERBAL)
            for at, tag in enumerate(s.upos)
        ]
    return [int(tag == "VERB" or r == "cop") for tag, r in zip(s.upos, s.relations, strict=False)]


def _nonverbal(example: Example) -> list[int]:
    s = example.sentence
    return [
        int(not s.frames[at].verbal) if at in s.frames else IGNORED * (tag in example.unmarked_tags)
        for at, tag in enumerate(s.upos)
    ]
