"""Starts a network from the weights of another, whose labels may differ."""

from .corpus import InputError
from .examples import Labels
from .network import Network


def _row_names(labels: Labels) -> dict[str, list[str]]:
    """What each row means, in the layers whose rows are labels."""
    roles = ["", *labels.roles]
    return {
        "heads.role": roles,
        "cover": roles,
        "heads.upos": labels.upos,
        "heads.xpos": labels.xpos,
        "heads.relation": labels.relations,
    }


def _treebank_rows(new: Labels, old: Labels) -> dict[int, int]:
    shared = [name for name in new.languages if name in old.languages]
    rows = {new.languages[name]["treebank"]: old.languages[name]["treebank"] for name in shared}
    return {row: rows.get(row, 0) for row in range(new.treebanks)}


def start_from(network: Network, other: Network) -> None:
    new, old = _row_names(network.labels), _row_names(other.labels)
    rows = {
        layer: {row: old[layer].index(name) for row, name in enumerate(names) if name in old[layer]}
        for layer, names in new.items()
    }
    rows["pooling.treebank_embedding"] = _treebank_rows(network.labels, other.labels)
    theirs = other.state_dict()
    for key, value in network.state_dict().items():
        layer = key.rpartition(".")[0]
        if key not in theirs or theirs[key].shape[1:] != value.shape[1:]:
            raise InputError(f"the network to start from has another shape, at {key}")
        if layer in rows:
            value[list(rows[layer])] = theirs[key][list(rows[layer].values())]
        else:
            value.copy_(theirs[key])
