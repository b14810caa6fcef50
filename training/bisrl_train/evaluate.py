"""F1 on held-out sentences, and calibration."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import torch

from .batches import Inputs, Targets, group
from .corpus import Sentence
from .examples import Example
from .network import Network, loss
from .predict import Ensemble, label
from .text import join

BATCH = 1024


def _batches(network: Network, examples: list[Example]) -> Iterator[list[Example]]:
    network.eval()
    sized = [(e, n) for e in examples if (n := network.length(join(e.sentence.words, e.spaced)))]
    for some in group([length for _, length in sized], BATCH, random.Random(0)):
        yield [sized[at][0] for at in some]


def _items(s: Sentence) -> dict[str, set[tuple[object, ...]]]:
    """What each measure counts. Places are among the characters, since the words may differ."""
    ends = list(accumulate(len(word.replace(" ", "")) for word in join(s.words, True).words()))
    at = list(zip([0, *ends], ends, strict=False))
    arcs = zip(at, s.parents, s.relations, strict=False)
    items: dict[str, set[tuple[object, ...]]] = {
        "words": set(at),
        "LAS": {(word, at[parent], relation.partition(":")[0]) for word, parent, relation in arcs},
    }
    for name, verbal in (("roles of verbs", True), ("other roles", False)):
        items[name] = {
            (at[predicate], a.role, at[a.first][0], at[a.last][1])
            for predicate, frame in s.frames.items()
            for a in frame.arguments
            if frame.verbal == verbal and a.role != "C-V"
        }
    return items


def f1_scores(
    ensemble: Ensemble, examples: list[Example], device: torch.device
) -> dict[str, float]:
    """Predicates are found, not given, and so are the words of a language without spaces."""
    right: Counter[str] = Counter()
    found: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    for some in _batches(ensemble[0][0], examples):
        inputs = Inputs.of(some, device)
        for row in inputs.unspaced:
            inputs.texts[row] = join(inputs.texts[row].characters.split(), False)
        for ours, example in zip(label(ensemble, inputs, segment=True), some, strict=True):
            theirs = _items(example.sentence)
            for name, items in _items(ours).items():
                right[name] += len(items & theirs[name])
                found[name] += len(items)
                wanted[name] += len(theirs[name])
    return {name: 200 * right[name] / (found[name] + n) for name, n in wanted.items() if n}


def report(network: Network, examples: list[Example], device: torch.device) -> str:
    scores = f1_scores([(network, 1.0)], examples, device)
    return ", ".join(f"{name} {f1:.1f}" for name, f1 in scores.items())


@torch.no_grad()
def calibrate(network: Network, examples: list[Example], device: torch.device) -> None:
    """Scales each head's logits by the factor that gives held-out sentences the least loss."""
    heads, factors = network.heads, torch.linspace(0.4, 1.2, 17).tolist()
    losses = torch.zeros(4, len(factors))
    for some in _batches(network, [example for example in examples if example.sentence.frames]):
        if not some:
            return
        inputs = Inputs.of(some, device)
        targets = Targets(some, inputs, network.labels)
        words = network.words(network.encode(inputs), inputs)
        frames = heads.frames(words, targets.frames)
        frame, head, first, last = targets.arguments.unbind(1)
        tasks = [
            (heads.predicate(words.vectors), targets.verbs),
            (frames.roles, targets.headed),
            (frames.firsts[frame, head], first),
            (frames.lasts[frame, head], last),
        ]
        losses += torch.tensor([[float(loss(f * x, y)) for f in factors] for x, y in tasks])
    outputs = [
        [*heads.predicate.parameters()],
        [*heads.role.parameters()],
        [*heads.first.query.parameters(), heads.first.distance],
        [*heads.last.query.parameters(), heads.last.distance],
    ]
    for parameters, best in zip(outputs, losses.argmin(1).tolist(), strict=True):
        for parameter in parameters:
            parameter.mul_(factors[best])
