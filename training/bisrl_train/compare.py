"""Runs the same sentences through PyTorch and Rust, and prints their differences and speeds.

Both run on one thread, and are timed by the processor, without loading. Exits with 1 if Rust's
32-bit scores are not PyTorch's.
"""

import argparse
import json
import math
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import torch

from . import corpus, store
from .__main__ import encoder_folder
from .batches import Batch, Example, group
from .evaluate import span_probabilities
from .pieces import Splitter, join

TOLERANCE = 1e-3
BATCH = 1024
LIKELY = 0.1  # Rust must offer every span that PyTorch finds this likely.


def boundary_gaps(logits: torch.Tensor, text: str, rust: dict[str, Any]) -> list[float]:
    """For each boundary that Rust judges otherwise, how far PyTorch is from doing the same."""
    gaps = []
    for at, p in enumerate(logits.softmax(1)[:, 1].tolist()):
        # Beside spaces and inside Latin words, rules decide.
        pair = text[at - 1 : at + 1]
        free = at > 0 and " " not in pair and not (pair.isascii() and pair.isalnum())
        if free and (p > 0.5) != (at in rust["starts"]):
            gaps.append(abs(p - 0.5))
    return gaps


class Comparison:
    def __init__(self, heads: Path, folder: Path, program: Path) -> None:
        self.command = [str(program), str(heads), str(folder)]
        self.splitter = Splitter(folder / "tokenizer.json")
        self.network, self.labels = store.read(heads, folder)

    def example(self, language: str, words: list[str]) -> Example:
        known = self.labels.languages[language]
        count, spaced = len(words), bool(known["spaced"])
        sentence = corpus.Sentence(words, ["_"] * count, ["_"] * count, [0] * count)
        return Example(sentence, self.splitter.split(words, spaced), known["style"], spaced)

    def batch(self, examples: list[Example]) -> Batch:
        return Batch(examples, self.splitter, self.labels, torch.device("cpu"))

    def time_torch(self, lines: list[dict[str, Any]], size: int) -> float:
        """Seconds for the network alone, in batches of `size` pieces."""
        examples = [self.example(line["lang"], line["words"]) for line in lines]
        batches = [self.batch(some) for some in group(examples, size, random.Random(0))]
        began = time.process_time()
        for batch in batches:
            words = self.network.words(batch)
            chosen = ((words.predicates.argmax(2) == 1) & batch.word_mask).nonzero()
            if len(chosen):
                self.network.frames(words, batch.word_mask, chosen)
        return time.process_time() - began

    def run_rust(self, lines: list[dict[str, Any]], precision: str) -> tuple[list[Any], float]:
        text = "".join(json.dumps(line) + "\n" for line in lines)
        before = os.times()
        command = [*self.command, precision]
        done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True)
        after = os.times()
        seconds = after.children_user - before.children_user
        seconds += after.children_system - before.children_system
        return [json.loads(line) for line in done.stdout.splitlines()], seconds

    def differences(self, line: dict[str, Any], rust: dict[str, Any]) -> list[float]:
        """How far each of Rust's probabilities is from PyTorch's."""
        batch = self.batch([self.example(line["lang"], line["words"])])
        words = self.network.words(batch)
        predicates = words.predicates[0].softmax(1)[:, 1]
        gaps = (predicates - torch.tensor(rust["predicates"])).abs().tolist()
        if words.opens is not None:
            gaps += boundary_gaps(words.opens[0], join(line["words"], False)[0], rust)
        for predicate in (at for at, p in enumerate(rust["predicates"]) if p > 0.5):
            frames = self.network.frames(words, batch.word_mask, torch.tensor([[0, predicate]]))
            spans = span_probabilities(frames, 0, predicate, len(predicates))
            # Rust leaves every span a little chance of having no role.
            total = spans.sum(2, keepdim=True)
            odds = spans / ((1 - total).clamp_min(1e-3) * total.clamp_min(1))
            for _, start, end, role, score in (s for s in rust["spans"] if s[0] == predicate):
                ours = float(odds[start, end - 1, self.labels.roles.index(role)])
                gaps.append(abs(1 / (1 + ours) - 1 / (1 + math.exp(score))))
                spans[start, end - 1] = 0
            gaps += spans[spans > LIKELY].tolist()
        return gaps

    def report(self, lines: list[dict[str, Any]], timed: bool) -> dict[str, Any]:
        """Speeds are in sentences a second."""
        report: dict[str, Any] = {"sentences": len(lines)}
        for precision in ("float32", "int8"):
            answers, seconds = self.run_rust(lines, precision)
            pairs = zip(lines, answers, strict=True)
            gaps = [gap for line, rust in pairs for gap in self.differences(line, rust)]
            report[precision] = {"max_gap": max(gaps), "mean_gap": sum(gaps) / len(gaps)}
            if timed:
                _, loading = self.run_rust([], precision)
                speed = len(lines) / max(seconds - loading, 1e-3)
                report[precision] |= {"speed": speed, "load_seconds": loading}
        if timed:
            report["torch_single_speed"] = len(lines) / self.time_torch(lines, 1)
            report["torch_batched_speed"] = len(lines) / self.time_torch(lines, BATCH)
            best = max(report["torch_single_speed"], report["torch_batched_speed"])
            report["ratio"] = report["int8"]["speed"] / best
        return report


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("bisrl_train.compare", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="LANG=FILE", help="sentences, in CoNLL-U")
    parser.add_argument("--heads", type=Path, required=True)
    parser.add_argument(
        "--program", type=Path, required=True, help="bisrl-neural's `scores` example"
    )
    parser.add_argument("--encoder", help="a folder, in place of the hub")
    parser.add_argument("--time", action="store_true", help="measure the speeds too")
    options = parser.parse_args(arguments)
    lines = [
        {"lang": language, "words": sentence.words}
        for language, _, path in (file.partition("=") for file in options.files)
        for sentence in corpus.read(Path(path))
    ]
    about = store.describe(options.heads)
    folder = encoder_folder(options.encoder or about["encoder"], about["revision"])
    torch.set_num_threads(1)
    with torch.inference_mode():
        report = Comparison(options.heads, folder, options.program).report(lines, options.time)
    print(json.dumps(report))
    if not report["float32"]["max_gap"] <= TOLERANCE:
        sys.exit("Rust's scores are not PyTorch's")


if __name__ == "__main__":
    main()
