"""Span F1 on given words, and calibration."""

from collections.abc import Iterable

import torch
from torch import Tensor

from .batches import Batch, Example
from .network import Frames, Network, loss


def span_probabilities(frames: Frames, index: int, predicate: int, count: int) -> Tensor:
    """P[first, last, role] = Σ_head P(role | head) P(first | head) P(last | head)"""
    roles = frames.roles[index, :count].softmax(1)[:, 1:].clone()
    roles[predicate] = 0
    firsts, lasts = (x[index, :count, :count].softmax(1) for x in (frames.firsts, frames.lasts))
    return torch.einsum("hr,hs,he->ser", roles, firsts, lasts)


def decode(probabilities: Tensor) -> set[tuple[int, int, int]]:
    """Takes the likeliest spans that do not overlap."""
    best, roles = probabilities.max(2)
    chosen: set[tuple[int, int, int]] = set()
    for first, last in sorted((best > 0.35).nonzero().tolist(), key=lambda s: -best[s[0], s[1]]):
        if all(last < start or end < first for start, end, _ in chosen):
            chosen.add((first, last, int(roles[first, last])))
    return chosen


@torch.no_grad()
def span_f1(
    network: Network, batches: Iterable[tuple[list[Example], Batch]], roles: list[str]
) -> float:
    """Predicates are found, not given."""
    right = total = 0
    for examples, batch in batches:
        words = network.words(batch)
        chosen = ((words.predicates.argmax(2) == 1) & batch.word_mask).nonzero()
        total += sum(len(frame) for e in examples for frame in e.sentence.frames.values())
        if len(chosen):
            frames = network.frames(words, batch.word_mask, chosen)
        for index, (row, predicate) in enumerate(chosen.tolist()):
            sentence = examples[row].sentence
            found = decode(span_probabilities(frames, index, predicate, len(sentence.words)))
            wanted = {(a.first, a.last, a.role) for a in sentence.frames.get(predicate, [])}
            right += sum((first, last, roles[role]) in wanted for first, last, role in found)
            total += len(found)
    return 200 * right / max(total, 1)


@torch.no_grad()
def calibrate(network: Network, batches: Iterable[Batch]) -> None:
    """Scales each head's logits by the factor that gives held-out sentences the least loss."""
    factors = torch.linspace(0.4, 1.2, 17).tolist()
    losses = torch.zeros(4, len(factors))
    for batch in (batch for batch in batches if len(batch.frames)):
        words = network.words(batch)
        frames = network.frames(words, batch.word_mask, batch.frames)
        frame, head, first, last = batch.arguments.unbind(1)
        tasks = [
            (words.predicates, batch.predicates),
            (frames.roles, batch.headed),
            (frames.firsts[frame, head], first),
            (frames.lasts[frame, head], last),
        ]
        losses += torch.tensor([[float(loss(f * x, y)) for f in factors] for x, y in tasks])
    heads = network.heads
    outputs = [
        [*heads.predicate.parameters()],
        [*heads.role.parameters()],
        [*heads.first.query.parameters(), heads.first.distance],
        [*heads.last.query.parameters(), heads.last.distance],
    ]
    for parameters, best in zip(outputs, losses.argmin(1).tolist(), strict=True):
        for parameter in parameters:
            parameter.mul_(factors[best])
