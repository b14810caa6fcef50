"""Eisner's algorithm, for a batch of sentences at once."""

import numpy as np

# A complete span has its head at one end. An incomplete one is an arc between its two ends.
COMPLETE_RIGHT, COMPLETE_LEFT, ARC_RIGHT, ARC_LEFT = range(4)


def best_trees(scores: np.ndarray, lengths: list[int]) -> list[list[int]]:
    """The best projective trees with one root. In `scores[b, word, parent]` it is its own parent."""
    count = scores.shape[1]
    best = np.zeros((4, *scores.shape), np.float32)
    splits = np.zeros((4, *scores.shape), np.int16)
    for width in range(1, count):
        i = np.arange(count - width)
        j = i + width
        left, k, right = i[:, None], i[:, None] + np.arange(width), j[:, None]
        inner = best[COMPLETE_RIGHT][:, left, k] + best[COMPLETE_LEFT][:, k + 1, right]
        for kind, arcs in ((ARC_RIGHT, scores[:, j, i]), (ARC_LEFT, scores[:, i, j])):
            best[kind][:, i, j], splits[kind][:, i, j] = inner.max(2) + arcs, inner.argmax(2) + i
        for kind, sums in (
            (
                COMPLETE_RIGHT,
                best[ARC_RIGHT][:, left, k + 1] + best[COMPLETE_RIGHT][:, k + 1, right],
            ),
            (COMPLETE_LEFT, best[COMPLETE_LEFT][:, left, k] + best[ARC_LEFT][:, k, right]),
        ):
            best[kind][:, i, j], splits[kind][:, i, j] = sums.max(2), sums.argmax(2) + i
    trees = []
    for row, n in enumerate(lengths):
        sides = best[COMPLETE_LEFT, row, 0, :n] + best[COMPLETE_RIGHT, row, :n, n - 1]
        trees.append(
            _parents(splits[:, row], int((sides + scores[row].diagonal()[:n]).argmax()), n)
        )
    return trees


def _parents(splits: np.ndarray, root: int, count: int) -> list[int]:
    parents = [root] * count
    spans = [(COMPLETE_LEFT, 0, root), (COMPLETE_RIGHT, root, count - 1)]
    while spans:
        kind, i, j = spans.pop()
        k = int(splits[kind, i, j])
        if i == j:
            continue
        if kind == COMPLETE_RIGHT:
            spans += [(ARC_RIGHT, i, k + 1), (COMPLETE_RIGHT, k + 1, j)]
        elif kind == COMPLETE_LEFT:
            spans += [(COMPLETE_LEFT, i, k), (ARC_LEFT, k, j)]
        else:
            child, parent = (j, i) if kind == ARC_RIGHT else (i, j)
            parents[child] = parent
            spans += [(COMPLETE_RIGHT, i, k), (COMPLETE_LEFT, k + 1, j)]
    return parents
