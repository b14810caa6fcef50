"""Labels raw text with trained networks, as CoNLL-U Plus for `bisrl-distil` to learn from."""

import argparse
import json
import logging
import random
import subprocess
import time
from pathlib import Path

import torch

from . import command, corpus, store
from .batches import Inputs, group
from .corpus import InputError, Sentence
from .predict import Ensemble, label
from .text import join

log = logging.getLogger(__package__)

CHUNK = 2000  # Lines between saves.
MAX_CHARACTERS = {True: 380, False: 130}  # Longer lines are left out, with spaces and without.


def weighted(text: str) -> tuple[Path, float]:
    path, _, weight = text.rpartition("@") if "@" in text else (text, "", "1")
    return Path(path), float(weight)


def parser() -> argparse.ArgumentParser:
    result = command.parser("bisrl-annotate", __doc__)
    add = result.add_argument
    add("text", nargs="+", type=command.source, metavar="LANG=FILE[@SHARE]", help="a sentence a "
        "line, and the share of the lines to take; all in one language")  # fmt: skip
    add("--teacher", action="append", type=weighted, required=True, metavar="FILE[@WEIGHT]",
        help="a heads file or a network file; the mean of several is taken")  # fmt: skip
    add("--encoder", help="a folder, in place of the encoder that a heads file names")
    add("--exclude", action="append", type=Path, default=[], metavar="FILE",
        help="a held-out treebank, whose sentences are left out; may be repeated")  # fmt: skip
    add(
        "--bisrl",
        default="bisrl",
        help="the program, which splits a language with spaces into words",
    )
    add("--minutes", type=float, help="stop by then; the same command goes on from there")
    add("--batch", type=command.count, default=1500, help="tokens at a time")
    add("--seed", type=int, default=1)
    return result


def _key(text: str) -> str:
    return "".join(join([text], True).characters.split()).lower()


def sample(options: argparse.Namespace, spaced: bool) -> list[str]:
    """The lines to label, shuffled, so that any first part of them is a fair sample."""
    chance, lines = random.Random(options.seed), []
    seen = {_key("".join(s.words)) for path in options.exclude for s in corpus.read(path)}
    for source in options.text:
        for line in (" ".join(line.split()) for line in corpus.read_lines(source.path)):
            fits = 1 < len(line) <= MAX_CHARACTERS[spaced]
            if chance.random() < source.passes and fits and (key := _key(line)) not in seen:
                seen.add(key)
                lines.append(line)
    chance.shuffle(lines)
    return lines


def tokenise(program: str, language: str, lines: list[str]) -> list[list[str]]:
    """The words that `bisrl` finds, since those are what its networks will be given."""
    arguments = [
        program,
        "parse",
        "-",
        "--langs",
        language,
        "--from",
        "jsonl",
        "--to",
        "jsonl",
        "-q",
    ]
    records = "".join(json.dumps({language: line}) + "\n" for line in lines)
    done = subprocess.run(
        arguments, input=records, capture_output=True, encoding="utf-8", check=False
    )
    found = [json.loads(line) for line in done.stdout.split("\n") if line]
    if len(found) != len(lines):
        raise InputError(f"{program} could not tokenise the text: {done.stderr.strip()}")
    return [record.get("source", {}).get("tokens", []) for record in found]


def label_lines(
    ensemble: Ensemble, lines: list[list[str]], options: argparse.Namespace
) -> list[Sentence]:
    first = ensemble[0][0]
    language = first.labels.languages[options.text[0].language]
    texts = [join(words, bool(language["spaced"])) for words in lines if words]
    sized = [(text, length) for text in texts if (length := first.length(text))]
    sentences = []
    for some in group([length for _, length in sized], options.batch, random.Random(0)):
        if some:
            treebanks = [language["treebank"]] * len(some)
            inputs = Inputs([sized[at][0] for at in some], treebanks, torch.device(options.device))
            sentences += label(ensemble, inputs, segment=True)
    return sentences


def annotate(options: argparse.Namespace) -> None:
    language, began = options.text[0].language, time.monotonic()
    total = sum(weight for _, weight in options.teacher)
    ensemble = [
        (store.read(path, options.encoder).to(options.device), weight / total)
        for path, weight in options.teacher
    ]
    if any(source.language != language for source in options.text):
        raise InputError("the text must be in one language")
    if any(language not in network.labels.languages for network, _ in ensemble):
        raise InputError(f"a teacher was not trained on {language}")
    spaced = bool(ensemble[0][0].labels.languages[language]["spaced"])
    lines = sample(options, spaced)

    # The progress file has the number of lines in all and done, and the output's length by then.
    progress = options.output.with_name(options.output.name + ".progress")
    count, done, length = (
        map(int, progress.read_text().split()) if progress.exists() else (len(lines), 0, 0)
    )
    if count != len(lines):
        raise InputError(f"{progress} is from another run: delete it to start afresh")
    with options.output.open("ab") as output:
        output.truncate(length)
        for start in range(done, count, CHUNK):
            if options.minutes and time.monotonic() - began > 60 * options.minutes:
                return
            chunk = lines[start : start + CHUNK]
            words = (
                tokenise(options.bisrl, language, chunk)
                if spaced
                else [line.split() for line in chunk]
            )
            header = "" if start else f"# global.columns = {corpus.COLUMNS}\n"
            text = header + "".join(
                map(corpus.format_sentence, label_lines(ensemble, words, options))
            )
            length += output.write(text.encode())
            output.flush()
            partial = progress.with_suffix(".part")
            partial.write_text(f"{count} {start + len(chunk)} {length}\n")
            partial.replace(progress)
            log.info("labelled %d of %d lines", start + len(chunk), count)
    progress.unlink(missing_ok=True)


def main(arguments: list[str] | None = None) -> None:
    command.run(annotate, parser().parse_args(arguments))


if __name__ == "__main__":
    main()
