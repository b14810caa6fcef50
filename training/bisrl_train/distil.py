"""Trains a small network for one language, on treebanks and on text that a teacher labelled."""

import argparse

from . import command, store
from .corpus import InputError
from .examples import TrainingSet
from .small import Embeddings, Shape, SmallNetwork
from .tables import most_frequent
from .text import join
from .train import ParameterGroup
from .transfer import start_from

# For each size: the shape, and the most words and grams to list.
SIZES = {
    "default": (Shape(128, 3, 96), 35_000, 100_000),
    "fast": (Shape(96, 2, 64), 24_000, 50_000),
}
CHARACTERS = 5500


def parser() -> argparse.ArgumentParser:
    result = command.training_parser("bisrl-distil", __doc__)
    result.add_argument("--size", choices=SIZES, default="default", help="--init has its own")
    result.add_argument("--rate", type=float, default=4e-3, help="the learning rate")
    result.set_defaults(batch=800, save_every=1000)
    return result


def new_network(data: TrainingSet, options: argparse.Namespace) -> SmallNetwork:
    if options.init:
        earlier = store.read(options.init)
        if not isinstance(earlier, SmallNetwork):
            raise InputError(f"{options.init} is no small network")
        network = SmallNetwork(earlier.tables, earlier.shape, data.labels)
        start_from(network, earlier)
        return network
    shape, words, grams = SIZES[options.size]
    sizes = {"words": words, "affixes": words // 3, "characters": CHARACTERS, "grams": grams}
    texts = (join(e.sentence.words, e.spaced) for examples, _ in data.train for e in examples)
    return SmallNetwork(most_frequent(texts, sizes), shape, data.labels)


def distil(options: argparse.Namespace) -> None:
    if len({source.language for source in options.train}) > 1:
        raise InputError("a small network has one language")
    data = command.training_set(options)
    for examples, _ in data.train:
        for example in examples:
            example.own_treebank = None  # With no treebank embedding, it has one way to find words.
    network = new_network(data, options)
    tables = [module.weight for module in network.modules() if isinstance(module, Embeddings)]
    dense = [p for p in network.parameters() if all(p is not table for table in tables)]
    groups = [
        ParameterGroup(dense, options.rate, decay=0.02),
        ParameterGroup(tables, 2 * options.rate, sparse=True),
    ]
    command.train(
        network, groups, data, options, lambda: store.write_network(options.output, network)
    )


def main(arguments: list[str] | None = None) -> None:
    command.run(distil, parser().parse_args(arguments))


if __name__ == "__main__":
    main()
