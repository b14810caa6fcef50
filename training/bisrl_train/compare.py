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
from .batches import Inputs, group
from .heads import Words
from .predict import label, span_probabilities
from .text import Text, join

TOLERANCE = 5e-3  # Rust gives no span to a word that is very unlikely to head one.
BATCH = 1024
LIKELY = 0.1  # Rust must offer every span that PyTorch finds this likely.


def boundary_gaps(logits: torch.Tensor, text: Text, rust: dict[str, Any]) -> list[float]:
    """For each boundary that Rust decides otherwise, how far PyTorch is from doing the same."""
    chances = enumerate(logits.softmax(1)[:, 1].tolist())
    free = ((at, p) for at, p in chances if text.is_free_gap(at))
    return [abs(p - 0.5) for at, p in free if (p > 0.5) != (at in rust["starts"])]


class Comparison:
    def __init__(self, file: Path, encoder: str | None, program: Path) -> None:
        about = store.describe(file)
        self.network, self.program, self.files = store.read(file, encoder), program, [file]
        if "network" not in about:
            self.files.append(store.encoder_folder(encoder or about["encoder"], about["revision"]))

    def text(self, line: dict[str, Any]) -> Text:
        return join(line["words"], bool(self.network.labels.languages[line["lang"]]["spaced"]))

    def inputs(self, lines: list[dict[str, Any]]) -> Inputs:
        treebanks = [self.network.labels.languages[line["lang"]]["treebank"] for line in lines]
        return Inputs([self.text(line) for line in lines], treebanks, torch.device("cpu"))

    def time_torch(self, lines: list[dict[str, Any]], size: int) -> float:
        """Seconds for the network alone, in batches of `size` tokens."""
        network = self.network
        lengths = [network.length(self.text(line)) or size for line in lines]
        groups = group(lengths, size, random.Random(0))
        batches = [self.inputs([lines[at] for at in some]) for some in groups]
        began = time.process_time()
        for inputs in batches:
            words = network.words(network.encode(inputs), inputs)
            verbs = network.heads.predicate(words.vectors).argmax(2) == 1
            if len(chosen := (verbs & words.mask).nonzero()):
                network.heads.frames(words, chosen)
        return time.process_time() - began

    def run_rust(self, lines: list[dict[str, Any]], precision: str) -> tuple[list[Any], float]:
        text = "".join(json.dumps(line) + "\n" for line in lines)
        before = os.times()
        command = [str(self.program), precision, *map(str, self.files)]
        done = subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True)
        after = os.times()
        seconds = after.children_user - before.children_user
        seconds += after.children_system - before.children_system
        return [json.loads(line) for line in done.stdout.splitlines()], seconds

    def differences(self, line: dict[str, Any], rust: dict[str, Any]) -> list[float]:
        """How far each of Rust's probabilities is from PyTorch's."""
        network, heads, inputs = self.network, self.network.heads, self.inputs([line])
        states = network.encode(inputs)
        words, gaps = network.words(states, inputs), []
        for name, head in (("predicates", heads.predicate), ("nonverbal", heads.nonverbal)):
            if rust[name] is not None:
                ours = head(words.vectors)[0].softmax(1)[:, 1]
                gaps += (ours - torch.tensor(rust[name])).abs().tolist()
        if inputs.unspaced:
            gaps += boundary_gaps(network.word_starts(states, inputs)[0], inputs.texts[0], rust)
        for predicate in (at for at, p in enumerate(rust["predicates"]) if p > 0.5):
            gaps += self.span_gaps(words, predicate, rust["spans"])
        return gaps

    def span_gaps(self, words: Words, predicate: int, rust: list[Any]) -> list[float]:
        chosen, gaps = torch.tensor([[0, predicate]]), []
        frames = self.network.heads.frames(words, chosen)
        spans = torch.einsum("fhr,fhs,fhe->ser", *span_probabilities(frames, words, chosen))
        # Rust leaves every span a little chance of having no role.
        total = spans.sum(2, keepdim=True)
        odds = spans / ((1 - total).clamp_min(1e-3) * total.clamp_min(1))
        for _, start, end, role, score in (s for s in rust if s[0] == predicate):
            ours = float(odds[start, end - 1, self.network.labels.roles.index(role)])
            gaps.append(abs(1 / (1 + ours) - 1 / (1 + math.exp(score))))
            spans[start, end - 1] = 0
        return gaps + spans[spans > LIKELY].tolist()

    def same_arcs(self, line: dict[str, Any], rust: dict[str, Any]) -> list[bool]:
        (ours,) = label([(self.network, 1.0)], self.inputs([line]), segment=False)
        arcs = zip(ours.parents, ours.relations, rust["syntax"], strict=False)
        return [[parent, relation] == theirs[1:] for parent, relation, theirs in arcs]

    def report(self, lines: list[dict[str, Any]], timed: bool) -> dict[str, Any]:
        """Speeds are in sentences a second."""
        report: dict[str, Any] = {"sentences": len(lines)}
        texts = ((line, self.text(line)) for line in lines)
        asked = [line if text.spaced else line | {"text": text.characters} for line, text in texts]
        for precision in ("float32", "int8"):
            answers, _ = self.run_rust(asked, precision)
            pairs = [
                (line, rust) for line, rust in zip(lines, answers, strict=True) if rust["plain"]
            ]
            gaps = [gap for pair in pairs for gap in self.differences(*pair)]
            arcs = [same for pair in pairs for same in self.same_arcs(*pair)] or [True]
            report[precision] = {
                "max_gap": max(gaps),
                "mean_gap": sum(gaps) / len(gaps),
                "same_arcs": sum(arcs) / len(arcs),
            }
            if timed:
                seconds, loading = (self.run_rust(some, precision)[1] for some in (lines, []))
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
    add = parser.add_argument
    add("files", nargs="+", metavar="LANG=FILE", help="sentences, in CoNLL-U")
    add("--heads", "--network", type=Path, required=True, help="a heads file or a network file")
    add("--program", type=Path, required=True, help="bisrl-neural's `scores` example")
    add("--encoder", help="a folder, in place of the hub")
    add("--time", action="store_true", help="measure the speeds too")
    options = parser.parse_args(arguments)
    lines = [
        {"lang": language, "words": sentence.words}
        for language, _, path in (file.partition("=") for file in options.files)
        for sentence in corpus.read(Path(path))
    ]
    torch.set_num_threads(1)
    comparison = Comparison(options.heads, options.encoder, options.program)
    with torch.inference_mode():
        report = comparison.report(lines, options.time)
    print(json.dumps(report))
    if not report["float32"]["max_gap"] <= TOLERANCE:
        sys.exit("Rust's scores are not PyTorch's")


if __name__ == "__main__":
    main()
