"""A network is an encoder under the heads. This is what the two encoders share, and the loss."""

from abc import ABC, abstractmethod

from torch import Tensor, nn
from torch.nn import functional

from .batches import Inputs, Targets
from .examples import Labels
from .heads import Heads, Words
from .layers import Dense
from .text import Text


def loss(logits: Tensor, wanted: Tensor) -> Tensor:
    logits = logits.flatten(0, -2).float()
    return functional.cross_entropy(logits, wanted.flatten(), reduction="sum")


class Network(nn.Module, ABC):
    def __init__(self, width: int, labels: Labels, dropout: float) -> None:
        super().__init__()
        self.labels = labels
        self.heads = Heads(width, labels, dropout)
        # The role of the span that covers each word: an auxiliary task, which Rust leaves out.
        self.cover = Dense(width // 2, len(labels.roles) + 1)

    @abstractmethod
    def length(self, text: Text) -> int | None:
        """How many tokens the encoder makes of the text, or None if it is too long."""

    @abstractmethod
    def encode(self, inputs: Inputs) -> Tensor:
        """The encoder's states, which do not depend on where the words start."""

    @abstractmethod
    def word_starts(self, states: Tensor, inputs: Inputs) -> Tensor:
        """For each character of the unspaced texts, logits that a word starts there."""

    @abstractmethod
    def word_vectors(self, states: Tensor, inputs: Inputs) -> Tensor: ...

    def words(self, states: Tensor, inputs: Inputs) -> Words:
        return self.heads.words(self.word_vectors(states, inputs), inputs.word_mask)

    def forward(self, inputs: Inputs, targets: Targets) -> Tensor:
        """The summed loss."""
        heads, states = self.heads, self.encode(inputs)
        words = self.words(states, inputs)
        x = words.vectors
        total = loss(heads.predicate(x), targets.verbs)
        total += 0.7 * loss(heads.nonverbal(x), targets.nonverbal)
        total += 0.5 * loss(words.parents, targets.parents)
        total += 0.3 * loss(heads.relations(words, targets.parents.clamp_min(0)), targets.relations)
        total += 0.3 * loss(heads.upos(x), targets.upos) + 0.2 * loss(heads.xpos(x), targets.xpos)
        if inputs.unspaced:
            total += loss(self.word_starts(states, inputs), targets.word_starts)
        if len(targets.frames):
            frames = heads.frames(words, targets.frames)
            frame, head, first, last = targets.arguments.unbind(1)
            total += loss(frames.roles, targets.headed)
            total += loss(frames.firsts[frame, head], first) + loss(frames.lasts[frame, head], last)
            total += 0.1 * loss(self.cover(frames.vectors), targets.covered)
        return total
