"""The heads that both encoders share. `bisrl-neural` computes the same in Rust."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from .examples import Labels
from .layers import MAX_DISTANCE, Dense, Pointer, ResidualBiLstm, distances, take

NEVER = -1e4


@dataclass
class Words:
    """A vector for each word, and the logits of its parent. A root points at itself."""

    vectors: Tensor
    parents: Tensor
    mask: Tensor


@dataclass
class Frames:
    """Logits for each frame and head word."""

    vectors: Tensor
    roles: Tensor
    firsts: Tensor
    lasts: Tensor


class Heads(nn.Module):
    def __init__(self, width: int, labels: Labels, dropout: float) -> None:
        super().__init__()
        narrow = width // 2
        self.word_context = ResidualBiLstm(width, dropout)
        self.upos = Dense(width, len(labels.upos))
        self.xpos = Dense(width, len(labels.xpos))
        self.parent = Pointer(width, narrow)
        self.as_dependent = Dense(width, narrow)
        self.as_parent = Dense(width, narrow)
        self.relation = Dense(narrow, len(labels.relations))
        self.predicate = Dense(width, 2)
        self.nonverbal = Dense(width, 2)
        self.as_argument = Dense(width, 2 * narrow)
        self.as_predicate = Dense(width, 2 * narrow)
        self.distance = nn.Embedding(2 * MAX_DISTANCE + 1, narrow)
        self.tree_features = Dense(5, narrow)
        self.frame_context = ResidualBiLstm(narrow, dropout)
        self.hidden = Dense(narrow, narrow)
        self.role = Dense(narrow, len(labels.roles) + 1)
        self.first = Pointer(narrow, narrow // 2)
        self.last = Pointer(narrow, narrow // 2)
        nn.init.normal_(self.distance.weight, std=0.2)

    def words(self, vectors: Tensor, mask: Tensor) -> Words:
        x = self.word_context(vectors, mask)
        return Words(x, self.parent(x).masked_fill(~mask[:, None], NEVER), mask)

    def relations(self, words: Words, parents: Tensor) -> Tensor:
        x = self.as_dependent(words.vectors) + take(self.as_parent(words.vectors), parents)
        return self.relation(functional.gelu(x))

    def frames(self, words: Words, chosen: Tensor) -> Frames:
        """Scores the arguments of each chosen (sentence, predicate)."""
        owners, predicates = chosen.unbind(1)
        mask, count = words.mask, words.mask.shape[1]
        word, word_gate = self.as_argument(words.vectors).index_select(0, owners).chunk(2, 2)
        verb, verb_gate = self.as_predicate(words.vectors[owners, predicates])[:, None].chunk(2, 2)
        x = word + verb + word_gate * verb_gate + self.distance(distances(predicates, count))
        x = x + self.tree_features(tree_features(words.parents.detach(), mask)[owners, predicates])
        x = self.frame_context(functional.gelu(x), mask[owners])

        # A span holds its head, and stays on the head's side of the predicate.
        at = torch.arange(count, device=mask.device)
        side = (at - predicates[:, None]).sign()
        near = (side[:, :, None] == side[:, None]) & mask[owners][:, None]
        firsts = self.first(x).masked_fill(~(near & (at <= at[:, None])), NEVER)
        lasts = self.last(x).masked_fill(~(near & (at >= at[:, None])), NEVER)
        return Frames(x, self.role(functional.gelu(self.hidden(x))).float(), firsts, lasts)


def tree_features(parents: Tensor, mask: Tensor) -> Tensor:
    """`[b, p, w]`: how likely w is p's parent, child, sibling, grandparent and grandchild."""
    others = 1 - torch.eye(mask.shape[1], device=mask.device)
    up = parents.softmax(2) * others * mask[..., None]
    twice = up @ up
    return 4 * torch.stack([up, up.mT, up @ up.mT, twice, twice.mT], 3)
