"""Trains heads on a pretrained encoder, for `bisrl label --accurate` and as a teacher."""

import argparse
from pathlib import Path

from . import command, store
from .large import LargeNetwork
from .train import ParameterGroup
from .transfer import start_from

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYER_DECAY = 0.9  # Each layer learns this much slower than the one above.


def parser() -> argparse.ArgumentParser:
    result = command.training_parser("bisrl-train", __doc__)
    add = result.add_argument
    add("--encoder", default=ENCODER, help="a name on the Hugging Face hub, or a folder")
    add("--encoder-rate", type=float, default=3e-4, help="the top layer's learning rate")
    add("--head-rate", type=float, default=2e-3, help="the heads' learning rate")
    add("--frozen", type=int, default=3, help="how many of the lowest layers are not trained")
    return result


def parameter_groups(network: LargeNetwork, options: argparse.Namespace) -> list[ParameterGroup]:
    layers = network.encoder.layers
    layers[: options.frozen].requires_grad_(False)
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    groups = [ParameterGroup(heads, options.head_rate, decay=0.05)]
    for depth, layer in enumerate(reversed(layers[options.frozen :])):
        rate = options.encoder_rate * LAYER_DECAY**depth
        groups.append(ParameterGroup(list(layer.parameters()), rate))
    return groups


def train_heads(options: argparse.Namespace) -> None:
    folder = store.encoder_folder(options.encoder)
    data = command.training_set(options)
    network = LargeNetwork(folder, data.labels)
    if options.init:
        start_from(network, store.read(options.init, str(folder)))
    name = None if Path(options.encoder).is_dir() else options.encoder

    def write() -> None:
        store.write_heads(options.output, network, name, folder)

    command.train(network, parameter_groups(network, options), data, options, write)


def main(arguments: list[str] | None = None) -> None:
    command.run(train_heads, parser().parse_args(arguments))


if __name__ == "__main__":
    main()
