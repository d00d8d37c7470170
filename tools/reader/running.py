"""A resumable training run that ends at a set time, on every core."""

import multiprocessing
import os
import time
from collections.abc import Callable
from pathlib import Path

import click
import torch

WARM_UP_STEPS = 60
SECONDS_BETWEEN_SAVES = 120


class Run:
    """Follows a schedule that is level for its first third and then falls to nothing."""

    def __init__(
        self, checkpoint: Path, network: torch.nn.Module, minutes: float, until: float = 1
    ) -> None:
        self.checkpoint, self.network, self.minutes, self.until = (
            checkpoint,
            network,
            minutes,
            until,
        )
        network.share_memory()
        self.resumed = checkpoint.exists()
        self.start = 0.0
        if self.resumed:
            saved = torch.load(checkpoint)
            network.load_state_dict(saved["weights"])
            self.start = saved["progress"]
        self.began = self.reported = time.monotonic()
        self.steps = self.sentences = 0
        self.losses: list[float] = []
        self.optimizers: tuple[torch.optim.Optimizer, ...] = ()

    @property
    def progress(self) -> float:
        """The share of the whole schedule that is done."""
        elapsed = min(1, (time.monotonic() - self.began) / 60 / self.minutes)
        return self.start * (1 - elapsed) + self.until * elapsed

    def goes_on(self, *optimizers: torch.optim.Optimizer) -> bool:
        """Set the learning rates for the next step, and say whether there is one."""
        self.steps += 1
        scale = min(1, self.steps / WARM_UP_STEPS) * min(1, 1.5 * (1 - self.progress))
        self.optimizers = optimizers
        for group in (group for each in optimizers for group in each.param_groups):
            group["lr"] = group["peak"] * scale
        return self.progress < self.until

    def learn(self, loss: torch.Tensor, sentences: int, saves: bool) -> None:
        """Take a step. Now and then, report and save."""
        loss.backward()
        dense = [
            p for p in self.network.parameters() if p.grad is not None and not p.grad.is_sparse
        ]
        torch.nn.utils.clip_grad_norm_(dense, 5.0)
        for optimizer in self.optimizers:
            optimizer.step()
        self.network.zero_grad()
        self.losses.append(loss.item())
        self.sentences += sentences
        if time.monotonic() - self.reported > SECONDS_BETWEEN_SAVES:
            mean = sum(self.losses) / len(self.losses)
            click.echo(
                f"{self.progress:.2f} of the way, {self.sentences:,} sentences, loss {mean:.3f}"
            )
            self.reported, self.losses = time.monotonic(), []
            if saves:
                self.save()

    def save(self) -> None:
        """Replace the checkpoint."""
        partial = self.checkpoint.with_suffix(".partial")
        torch.save({"weights": self.network.state_dict(), "progress": self.progress}, partial)
        partial.replace(self.checkpoint)


def in_parallel(work: Callable[[tuple[int, int]], None]) -> None:
    """Run a process a core. They train shared weights without locks, so none waits for another."""
    count = len(os.sched_getaffinity(0))
    workers = [
        multiprocessing.get_context("fork").Process(target=work, args=((n, count),))
        for n in range(count)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise click.ClickException("a worker failed")
