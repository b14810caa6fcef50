"""Trains heads for `bisrl label --accurate` on CoNLL-U Plus files."""

import argparse
import logging
import re
import sys
from collections import Counter
from dataclasses import dataclass, fields
from pathlib import Path

import torch
from huggingface_hub import snapshot_download

from . import corpus, store
from .batches import Example, Labels
from .encoder import Encoder
from .evaluate import calibrate
from .network import Network
from .pieces import Splitter
from .train import Data, Settings, Trainer, log

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RARE_ROLE = 5000  # A role is left out if fewer than one argument in this many has it.


@dataclass(frozen=True)
class Source:
    language: str
    path: Path
    passes: float


def source(text: str) -> Source:
    match = re.fullmatch(r"([\w-]+)=(.+?)(?:@(\d*\.?\d+))?", text)
    if not match:
        raise argparse.ArgumentTypeError(f"{text} is not LANG=FILE or LANG=FILE@PASSES")
    return Source(match[1], Path(match[2]), float(match[3] or 1))


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser("bisrl-train", description=__doc__)
    add = result.add_argument
    add("train", nargs="+", type=source, metavar="LANG=FILE[@PASSES]", help="a treebank, and its "
        "passes in an epoch; the model follows the conventions of each language's last one")  # fmt: skip
    add("-o", "--output", type=Path, required=True, help="the heads file to write")
    add("--dev", action="append", type=source, default=[], metavar="LANG=FILE",
        help="a held-out treebank, for reports and calibration; may be repeated")  # fmt: skip
    add("--encoder", default=ENCODER, help="a name on the Hugging Face hub, or a folder")
    add("--unspaced", default="zh,ja,th", help="the languages written without spaces")
    add("--epochs", type=count, default=12)
    add("--minutes", type=float, help="end the schedule by then; the run is then not repeatable")
    add("--batch", type=count, default=512, help="pieces in a step")
    add("--encoder-rate", type=float, default=3e-4, help="the top layer's learning rate")
    add("--head-rate", type=float, default=2e-3, help="the heads' learning rate")
    add("--frozen", type=int, default=3, help="how many of the lowest layers are not trained")
    add("--seed", type=int, default=1)
    add("--save-every", type=count, default=500, help="steps between checkpoints")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    return result


def encoder_folder(name: str, revision: str = "main") -> Path:
    if Path(name).is_dir():
        return Path(name)
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=store.FILES))
    except (OSError, ValueError) as error:
        raise corpus.InputError(
            f"--encoder {name} is no folder, and the hub says: {error}"
        ) from error


def load(options: argparse.Namespace, splitter: Splitter, window: int) -> Data:
    treebanks = {s.path: corpus.read(s.path) for s in options.train + options.dev}
    sentences = [sentence for s in options.train for sentence in treebanks[s.path]]
    roles = Counter(a.role for s in sentences for frame in s.frames.values() for a in frame)
    labels = Labels(
        sorted(role for role, uses in roles.items() if uses * RARE_ROLE >= roles.total()),
        sorted({tag for sentence in sentences for tag in sentence.tags}),
        sorted({relation for sentence in sentences for relation in sentence.relations}),
        len(options.train),
        {
            s.language: {"style": style, "spaced": s.language not in options.unspaced.split(",")}
            for style, s in enumerate(options.train)
        },
    )

    def examples(file: Source, style: int | None = None) -> list[Example]:
        if file.language not in labels.languages:
            raise corpus.InputError(f"{file.path}: no training file is in {file.language}")
        language = labels.languages[file.language]
        style, spaced = language["style"] if style is None else style, bool(language["spaced"])
        every = [
            Example(s, splitter.split(s.words, spaced), style, spaced) for s in treebanks[file.path]
        ]
        kept = [example for example in every if len(example.pieces.ids) + 2 <= window]
        if len(kept) < len(every):
            log.warning("%s: %d sentences are too long to use", file.path, len(every) - len(kept))
        return kept

    train = [(examples(s, style), s.passes) for style, s in enumerate(options.train)]
    return Data(train, {str(s.path): examples(s) for s in options.dev}, labels, splitter)


def prepare(options: argparse.Namespace, folder: Path) -> Trainer:
    torch.manual_seed(options.seed)
    encoder = Encoder(folder)
    data = load(options, Splitter(folder / "tokenizer.json"), len(encoder.positions))
    settings = Settings(**{f.name: getattr(options, f.name) for f in fields(Settings)})
    return Trainer(Network(encoder, data.labels), data, settings, options.device)


def finish(trainer: Trainer, options: argparse.Namespace, folder: Path) -> None:
    if dev := [example for examples in trainer.data.dev.values() for example in examples]:
        calibrate(trainer.network, (batch for _, batch in trainer.held_out(dev)))
    trainer.report()
    name = None if Path(options.encoder).is_dir() else options.encoder
    store.write(options.output, trainer.network, trainer.data.labels, name, folder)


def main(arguments: list[str] | None = None) -> None:
    options = parser().parse_args(arguments)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    log.setLevel(logging.INFO)
    checkpoint = options.output.with_name(options.output.name + ".checkpoint")
    try:
        options.output.parent.mkdir(parents=True, exist_ok=True)
        folder = encoder_folder(options.encoder)
        trainer = prepare(options, folder)
        trainer.run(checkpoint, options.save_every)
        finish(trainer, options, folder)
    except (corpus.InputError, OSError) as error:
        sys.exit(f"error: {error}")
    checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
