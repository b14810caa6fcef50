"""What the three commands share: options, logging and the end of a training run."""

import argparse
import logging
import re
import sys
from collections.abc import Callable
from pathlib import Path

import torch

from .corpus import InputError
from .evaluate import calibrate
from .examples import Source, TrainingSet
from .network import Network
from .train import ParameterGroup, Schedule, Trainer

SOURCE = "LANG=FILE[@PASSES][:own-words][:no-syntax]"


def source(text: str) -> Source:
    match = re.fullmatch(r"([\w-]+)=(.+?)(?:@(\d*\.?\d+))?((?::own-words|:no-syntax)*)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text} is not {SOURCE}")
    passes, flags = float(match[3] or 1), match[4]
    return Source(match[1], Path(match[2]), passes, "own-words" in flags, "no-syntax" in flags)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parser(name: str, description: str | None) -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(name, description=description)
    add = result.add_argument
    add("-o", "--output", type=Path, required=True, help="the file to write")
    add("--unspaced", default="zh,ja,th", help="the languages written without spaces")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    return result


def training_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    result = parser(name, description)
    add = result.add_argument
    add("train", nargs="+", type=source, metavar=SOURCE, help="a treebank, and its passes in an "
        "epoch; own-words if it divides words unlike the others, and no-syntax to leave out its "
        "tags and trees")  # fmt: skip
    add("--dev", action="append", type=source, default=[], metavar="LANG=FILE",
        help="a held-out treebank, for reports and calibration; may be repeated")  # fmt: skip
    add("--init", type=Path, help="a file that this command wrote, whose weights to start from")
    add("--epochs", type=count, default=12)
    add("--minutes", type=float, help="end the schedule by then; the run is then not repeatable")
    add("--batch", type=count, default=512, help="tokens in a step")
    add("--seed", type=int, default=1)
    add("--save-every", type=count, default=500, help="steps between checkpoints")
    return result


def run(job: Callable[[argparse.Namespace], None], options: argparse.Namespace) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger(__package__).setLevel(logging.INFO)
    torch.set_flush_denormal(True)
    try:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        job(options)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


def training_set(options: argparse.Namespace) -> TrainingSet:
    torch.manual_seed(options.seed)
    return TrainingSet(options.train, options.dev, options.unspaced.split(","))


def train(
    network: Network,
    groups: list[ParameterGroup],
    data: TrainingSet,
    options: argparse.Namespace,
    write: Callable[[], None],
) -> None:
    """Trains, calibrates and writes. The checkpoint is kept until the output is there."""
    schedule = Schedule(options.epochs, options.minutes, options.batch, options.seed)
    trainer = Trainer(network, groups, data, schedule, options.device)
    checkpoint = options.output.with_name(options.output.name + ".checkpoint")
    trainer.run(checkpoint, options.save_every)
    calibrate(network, [example for some in data.dev.values() for example in some], trainer.device)
    write()
    checkpoint.unlink(missing_ok=True)
    trainer.report()
