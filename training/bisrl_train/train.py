"""The training loop."""

import logging
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch

from .batches import Batch, Example, Labels, group
from .corpus import InputError
from .evaluate import span_f1
from .network import Network
from .pieces import Splitter

log = logging.getLogger(__name__)

WARM_UP = 0.04
LAYER_DECAY = 0.9  # Each layer learns this much slower than the one above.
HIDDEN_PIECES = 0.05
SHORT_SENTENCE = 12  # Sentences of fewer words are drawn less often.


@dataclass
class Settings:
    epochs: int
    minutes: float | None
    batch: int
    encoder_rate: float
    head_rate: float
    frozen: int
    seed: int


@dataclass
class Data:
    train: list[tuple[list[Example], float]]  # Each file, and its passes in an epoch.
    dev: dict[str, list[Example]]
    labels: Labels
    splitter: Splitter


class Trainer:
    def __init__(self, network: Network, data: Data, settings: Settings, device: str) -> None:
        self.device = torch.device(device)
        self.network, self.data, self.settings = network.to(self.device), data, settings
        self.step, self.seconds = 0, 0.0
        layers = network.encoder.layers
        layers[: settings.frozen].requires_grad_(False)
        heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
        groups = [{"params": heads, "peak": settings.head_rate, "weight_decay": 0.05}]
        for depth, layer in enumerate(reversed(layers[settings.frozen :])):
            peak = settings.encoder_rate * LAYER_DECAY**depth
            groups.append({"params": list(layer.parameters()), "peak": peak, "weight_decay": 0})
        self.optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def plan(self) -> list[list[Example]]:
        """Every batch of the run, in order."""
        chance = random.Random(self.settings.seed)
        batches = []
        for epoch in range(self.settings.epochs):
            drawn = []
            for examples, passes in self.data.train:
                phases = random.Random(self.settings.seed)
                for example in examples:
                    rate = passes * min(1, len(example.sentence.words) / SHORT_SENTENCE)
                    drawn += [example] * int((epoch * rate + phases.random()) % 1 + rate)
            batches += group(drawn, self.settings.batch, chance) if drawn else []
        return batches

    def batch(self, examples: list[Example]) -> Batch:
        return Batch(examples, self.data.splitter, self.data.labels, self.device)

    def held_out(self, examples: list[Example]) -> Iterator[tuple[list[Example], Batch]]:
        self.network.eval()
        for some in group(examples, self.settings.batch, random.Random(0)):
            yield some, self.batch(some)

    def precision(self) -> torch.autocast:
        """bfloat16 where the hardware has it."""
        if self.device.type == "cuda":
            fast = torch.cuda.is_bf16_supported()
        else:
            fast = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=fast)

    def learn(self, examples: list[Example], progress: float) -> float:
        torch.manual_seed(self.settings.seed * 1_000_003 + self.step)
        for part in self.optimiser.param_groups:
            part["lr"] = part["peak"] * min(progress / WARM_UP, 1, (1 - progress) / 0.7)
        batch = self.batch(examples)
        hidden = torch.rand(batch.ids.shape, device=self.device) < HIDDEN_PIECES
        batch.ids = batch.ids.masked_fill(hidden, self.data.splitter.unknown)
        self.network.train()
        with self.precision():
            loss = self.network(batch) / self.settings.batch
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.item()

    def run(self, checkpoint: Path, every: int) -> None:
        """Trains to the end, from the checkpoint if there is one."""
        plan = self.plan()
        if checkpoint.exists():
            self.resume(checkpoint)
        began, losses = time.monotonic() - self.seconds, []
        while self.step < len(plan):
            self.seconds = time.monotonic() - began
            progress = (self.step + 0.5) / len(plan)
            if self.settings.minutes:
                progress = max(progress, self.seconds / 60 / self.settings.minutes)
            if progress >= 1:
                break
            losses.append(self.learn(plan[self.step], progress))
            self.step += 1
            if self.step % 50 == 0:
                mean = sum(losses[-50:]) / len(losses[-50:])
                log.info(
                    "%.0f%%, step %d of %d: loss %.3f", 100 * progress, self.step, len(plan), mean
                )
            if self.step % every == 0:
                self.save(checkpoint)
                self.report()

    def report(self) -> None:
        for name, examples in self.data.dev.items():
            with self.precision():
                f1 = span_f1(self.network, self.held_out(examples), self.data.labels.roles)
            log.info("%s: span F1 %.1f", name, f1)

    def identity(self) -> str:
        """What must not change between a run and its resumption."""
        sizes = [len(examples) for examples, _ in self.data.train]
        return repr((self.data.labels, sizes, self.settings.frozen, self.settings.seed))

    def save(self, checkpoint: Path) -> None:
        state = {
            "identity": self.identity(),
            "network": self.network.state_dict(),
            "optimiser": self.optimiser.state_dict(),
            "step": self.step,
            "seconds": self.seconds,
        }
        partial = checkpoint.with_name(checkpoint.name + ".part")
        torch.save(state, partial)
        partial.replace(checkpoint)

    def resume(self, checkpoint: Path) -> None:
        state = torch.load(checkpoint, map_location=self.device)
        if state["identity"] != self.identity():
            raise InputError(f"{checkpoint} is from another run: delete it to start afresh")
        self.network.load_state_dict(state["network"])
        self.optimiser.load_state_dict(state["optimiser"])
        self.step, self.seconds = state["step"], state["seconds"]
        log.info("resuming at step %d", self.step)
