"""The training loop."""

import logging
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from .batches import Inputs, Targets, group
from .corpus import InputError
from .evaluate import report
from .examples import Example, TrainingSet
from .network import Network
from .text import join
from .variations import Variations

log = logging.getLogger(__name__)

WARM_UP = 0.04
SHORT_SENTENCE = 12  # Sentences of fewer words are drawn less often.


@dataclass
class Schedule:
    epochs: int
    minutes: float | None
    batch: int
    seed: int


@dataclass
class ParameterGroup:
    parameters: Sequence[torch.Tensor]
    rate: float
    decay: float = 0.0
    sparse: bool = False  # Embedding tables, of which a batch touches few rows.


class Trainer:
    def __init__(
        self,
        network: Network,
        groups: list[ParameterGroup],
        data: TrainingSet,
        schedule: Schedule,
        device: str,
    ) -> None:
        self.device = torch.device(device)
        self.network, self.data, self.schedule = network.to(self.device), data, schedule
        self.vary = Variations(example for examples, _ in data.train for example in examples)
        self.step, self.seconds = 0, 0.0
        self.dense = [p for g in groups if not g.sparse for p in g.parameters]
        dense = [
            {"params": g.parameters, "peak": g.rate, "weight_decay": g.decay}
            for g in groups
            if not g.sparse
        ]
        self.optimisers: list[torch.optim.Optimizer]
        self.optimisers = [torch.optim.AdamW(dense, betas=(0.9, 0.98), fused=True)]
        if sparse := [{"params": g.parameters, "peak": g.rate} for g in groups if g.sparse]:
            self.optimisers.append(torch.optim.SparseAdam(sparse, betas=(0.9, 0.98), eps=1e-5))

    def plan(self) -> list[list[Example]]:
        """Every batch of the run, in order."""
        chance, phases = random.Random(self.schedule.seed), random.Random(self.schedule.seed)
        usable, skipped = [], 0
        for examples, passes in self.data.train:
            for example in examples:
                words = example.sentence.words
                if length := self.network.length(join(words, example.spaced)):
                    rate = passes * min(1, len(words) / SHORT_SENTENCE)
                    usable.append((example, length, rate, phases.random()))
                else:
                    skipped += 1
        if skipped:
            log.warning("%d sentences are too long to use", skipped)
        batches = []
        for epoch in range(self.schedule.epochs):
            drawn = [
                (example, length)
                for example, length, rate, phase in usable
                for _ in range(int((epoch * rate + phase) % 1 + rate))
            ]
            groups = group([length for _, length in drawn], self.schedule.batch, chance)
            batches += [[drawn[at][0] for at in some] for some in groups if some]
        return batches

    def precision(self) -> torch.autocast:
        """bfloat16 where the hardware has it."""
        if self.device.type == "cuda":
            fast = torch.cuda.is_bf16_supported()
        else:
            fast = self.device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=fast)

    def learn(self, examples: list[Example], progress: float) -> float:
        seed = self.schedule.seed * 1_000_003 + self.step
        torch.manual_seed(seed)
        chance = random.Random(seed)
        examples = [self.vary(example, chance) for example in examples]
        inputs = Inputs.of(examples, self.device)
        self.network.train()
        with self.precision():
            loss = self.network(inputs, Targets(examples, inputs, self.data.labels))
        loss = loss / self.schedule.batch
        loss.backward()
        nn.utils.clip_grad_norm_(self.dense, 2.0, foreach=True)
        for optimiser in self.optimisers:
            for part in optimiser.param_groups:
                part["lr"] = part["peak"] * min(progress / WARM_UP, 1, (1 - progress) / 0.7)
            optimiser.step()
            optimiser.zero_grad()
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
            if self.schedule.minutes:
                progress = max(progress, self.seconds / 60 / self.schedule.minutes)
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
            log.info("%s: %s", name, report(self.network, examples, self.device))

    def identity(self) -> str:
        """What must not change between a run and its resumption."""
        sizes = [len(examples) for examples, _ in self.data.train]
        return repr(
            (self.data.labels, sizes, sum(p.numel() for p in self.dense), self.schedule.seed)
        )

    def save(self, checkpoint: Path) -> None:
        state = {
            "identity": self.identity(),
            "network": self.network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self.optimisers],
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
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        self.step, self.seconds = state["step"], state["seconds"]
        log.info("resuming at step %d", self.step)
