"""Labels sentences with a network, or with a weighted mean of several."""

from collections.abc import Iterable

import torch
from torch import Tensor

from .batches import Inputs
from .corpus import NONVERBAL_TAGS, Argument, Frame, Sentence
from .eisner import best_trees
from .heads import Frames, Words
from .network import Network

LIKELY_SPAN = 0.38  # A span less likely than this has no role. It gives the best F1 on `dev`.
CANDIDATES = 14  # Spans considered for each predicate.
FRAME_CELLS = 400_000  # Frames are scored in batches of this many pairs of words.

Ensemble = list[tuple[Network, float]]  # The weights add up to 1. The first network's labels count.


def span_probabilities(frames: Frames, words: Words, chosen: Tensor) -> tuple[Tensor, ...]:
    """P(role | head), P(first | head) and P(last | head), where the predicate heads nothing."""
    at = torch.arange(words.mask.shape[1], device=chosen.device)
    possible = words.mask[chosen[:, 0]] & (at != chosen[:, 1:])
    roles = frames.roles.softmax(2)[..., 1:] * possible[..., None]
    return roles, frames.firsts.softmax(2), frames.lasts.softmax(2)


def _mean(ensemble: Ensemble, values: Iterable[Tensor], kind: str | None = None) -> Tensor:
    """The weighted mean. With a `kind` of label, the last axes are matched by label first."""
    total = None
    for (network, weight), value in zip(ensemble, values, strict=True):
        if kind:
            theirs, wanted = getattr(network.labels, kind), getattr(ensemble[0][0].labels, kind)
            columns = [theirs.index(name) if name in theirs else -1 for name in wanted]
            value = torch.nn.functional.pad(value, (0, 1))[..., columns]
        total = weight * value if total is None else total + weight * value
    assert total is not None
    return total


@torch.no_grad()
def label(ensemble: Ensemble, inputs: Inputs, segment: bool) -> list[Sentence]:
    """With `segment`, unspaced texts are divided into words first."""
    networks = [network for network, _ in ensemble]
    states = [network.encode(inputs) for network in networks]
    if segment and inputs.unspaced:
        logits = (n.word_starts(x, inputs) for n, x in zip(networks, states, strict=True))
        likely = _mean(ensemble, (x.softmax(2)[..., 1] for x in logits)) > 0.5
        starts = dict(zip(inputs.unspaced, likely.tolist(), strict=True))
        texts = [t.split_at(starts[at]) if at in starts else t for at, t in enumerate(inputs.texts)]
        inputs = Inputs(texts, inputs.treebanks, inputs.device)
    words = [network.words(x, inputs) for network, x in zip(networks, states, strict=True)]
    sentences = _parse(ensemble, words, inputs)
    chosen = torch.tensor([[row, at] for row, s in enumerate(sentences) for at in s.frames])
    step = max(1, FRAME_CELLS // inputs.word_mask.shape[1] ** 2)
    for some in chosen.to(inputs.device).split(step) if len(chosen) else []:
        for (row, at), found in zip(some.tolist(), _arguments(ensemble, words, some), strict=True):
            sentences[row].frames[at].arguments = found
    return sentences


def _parse(ensemble: Ensemble, words: list[Words], inputs: Inputs) -> list[Sentence]:
    """Tags, trees and predicates, whose frames are still empty."""
    labels, pairs = (
        ensemble[0][0].labels,
        [(n.heads, w) for (n, _), w in zip(ensemble, words, strict=True)],
    )
    scores = _mean(ensemble, (w.parents.log_softmax(2) for w in words))
    trees = best_trees(scores.cpu().numpy(), [len(text.firsts) for text in inputs.texts])
    width = scores.shape[1]
    parents = torch.tensor(
        [tree + [0] * (width - len(tree)) for tree in trees], device=scores.device
    )
    relations = _mean(ensemble, (h.relations(w, parents).softmax(2) for h, w in pairs), "relations")
    is_root = parents == torch.arange(width, device=scores.device)
    relations[..., labels.relations.index("root")] = torch.where(is_root, 2.0, -1.0)
    upos = _mean(ensemble, (h.upos(w.vectors).softmax(2) for h, w in pairs), "upos")
    xpos = _mean(ensemble, (h.xpos(w.vectors).softmax(2) for h, w in pairs), "xpos")
    verbs = _mean(ensemble, (h.predicate(w.vectors).softmax(2)[..., 1] for h, w in pairs))
    others = _mean(ensemble, (h.nonverbal(w.vectors).softmax(2)[..., 1] for h, w in pairs))
    columns = [x.argmax(2).tolist() for x in (upos, xpos, relations)]
    sentences = []
    for row, (text, tree) in enumerate(zip(inputs.texts, trees, strict=True)):
        names = zip((labels.upos, labels.xpos, labels.relations), columns, strict=True)
        tags, fine, named = (
            [kind[at] for at in column[row][: len(tree)]] for kind, column in names
        )
        sentence = Sentence(text.words(), tags, fine, named, tree)
        _mark_predicates(sentence, verbs[row].tolist(), others[row].tolist())
        sentences.append(sentence)
    return sentences


def _mark_predicates(sentence: Sentence, verbs: list[float], others: list[float]) -> None:
    """A predicate's tag is made to agree with its kind, since in a file the tag tells the kind."""
    for at, tag in enumerate(sentence.upos):
        if verbs[at] + others[at] > 0.5 and verbs[at] >= others[at]:
            sentence.frames[at] = Frame(True, [])
            sentence.upos[at] = tag if sentence.relations[at] == "cop" else "VERB"
        elif verbs[at] + others[at] > 0.5 and sentence.relations[at] != "cop":
            sentence.frames[at] = Frame(False, [])
            sentence.upos[at] = (
                tag if tag in NONVERBAL_TAGS else "NOUN" if tag == "PROPN" else "ADJ"
            )


def _arguments(ensemble: Ensemble, words: list[Words], chosen: Tensor) -> list[list[Argument]]:
    """P(span, role) = Σ_head P(role | head) P(first | head) P(last | head)"""
    members = [
        span_probabilities(network.heads.frames(w, chosen), w, chosen)
        for (network, _), w in zip(ensemble, words, strict=True)
    ]
    count = members[0][0].shape[1]
    spans = _mean(ensemble, ((f * r.sum(2, keepdim=True)).mT @ e for r, f, e in members))
    top = spans.flatten(1).topk(min(CANDIDATES, count * count)).indices
    firsts, lasts = top // count, top % count
    starts, ends = (x[:, None].expand(-1, count, -1) for x in (firsts, lasts))
    shares = [(f.gather(2, starts) * e.gather(2, ends), r) for r, f, e in members]
    chances, roles = _mean(ensemble, (share.mT @ r for share, r in shares), "roles").max(2)
    heads = _mean(ensemble, (share * r.sum(2, keepdim=True) for share, r in shares)).argmax(1)
    names = ensemble[0][0].labels.roles
    tables = torch.stack([roles, firsts, lasts, heads], 2).tolist()
    return [
        _decode([(p, Argument(names[r], *at)) for p, (r, *at) in zip(ps, table, strict=True)])
        for ps, table in zip(chances.tolist(), tables, strict=True)
    ]


def _decode(candidates: list[tuple[float, Argument]]) -> list[Argument]:
    """Takes the likeliest spans that neither overlap nor repeat a core role."""
    chosen: list[Argument] = []
    for chance, a in sorted(candidates, key=lambda pair: -pair[0]):
        apart = all(a.last < b.first or b.last < a.first for b in chosen)
        repeated = a.role[1:].isdigit() and any(a.role == b.role for b in chosen)
        if chance > LIKELY_SPAN and apart and not repeated:
            chosen.append(a)
    return sorted(chosen, key=lambda a: a.first)
