"""Throughput beside plain Faust, CPU, memory, latency and scaling, with all on this machine.

python -m tools.stream.benchmark DATA_FOLDER [--model PATH] [--effort fast|balanced|full]
"""

import sys
from pathlib import Path
from statistics import quantiles
from typing import get_args

import click
from threadpoolctl import threadpool_limits

from tools.harness.lab import open_lab
from tools.harness.workers import CHAIN, STAGES
from tools.measure.data import data_argument, model_option, read_albany
from tools.stream import measures
from topicstars import Model, train
from topicstars.method import Effort

PLAIN_FAUST = (sys.executable, "-m", "tools.stream.plain_faust")
LIBRARY_REVIEWS = 5_000


@click.command()
@data_argument
@model_option
@click.option("--copies", default=10, help="The backlog's size, in copies of Albany.")
@click.option("--effort", type=click.Choice(get_args(Effort)), default="fast")
def main(data_folder: Path, model_path: Path | None, copies: int, effort: Effort) -> None:
    records = read_albany(data_folder)
    model = Model.load(model_path) if model_path else train(records)
    model = model.with_effort(effort)
    count = copies * len(records)
    with threadpool_limits(1):
        library = measures.library_cpu(records[:LIBRARY_REVIEWS], model)
    with open_lab() as lab:
        with lab.deployment("plain") as chain:
            for stage in CHAIN:
                chain.start(stage, PLAIN_FAUST)
            plain = measures.work_off_backlog(lab, chain, records, count)
        with lab.deployment("ours") as stream:
            stream.activate(model)
            stream.start_ready(*STAGES)
            ours = measures.work_off_backlog(lab, stream, records, count)
            print(
                f"Backlog of {count:,}: {ours.per_second:,.0f} reviews a second; plain Faust "
                f"{plain.per_second:,.0f}; ratio {ours.per_second / plain.per_second:.2f}\n"
            )
            print_costs(ours, plain, library)

            load = ours.per_second / 2
            cuts = quantiles(measures.latencies(stream, records, load), n=100)
            print(f"\nAt {load:,.0f} a second: p50 {cuts[49]:.2f} s, p99 {cuts[98]:.2f} s")

            slowest = max(CHAIN, key=ours.cpu.__getitem__)
            one, two = (measures.throughput_alone(stream, slowest, n) for n in (1, 2))
            print(
                f"The {slowest} alone: {one:,.0f} a second with one worker, "
                f"{two:,.0f} with two; ratio {two / one:.2f}"
            )


def print_costs(ours: measures.Backlog, plain: measures.Backlog, library: dict[str, float]) -> None:
    print("| process | CPU, ms a review | in the library | plain Faust | peak MB by quarter |")
    print("| --- | --- | --- | --- | --- |")
    for name, cpu in ours.cpu.items():
        samples = ours.memory[name]
        quarters = (samples[len(samples) * n // 4 : len(samples) * (n + 1) // 4] for n in range(4))
        peaks = ", ".join(f"{max(quarter):.0f}" for quarter in quarters)
        others = [f"{costs[name]:.3f}" if name in costs else "" for costs in (library, plain.cpu)]
        print(f"| {name} | {cpu:.3f} | {' | '.join(others)} | {peaks} |")
    totals = " | ".join(f"{sum(costs.values()):.3f}" for costs in (ours.cpu, library, plain.cpu))
    print(f"| all | {totals} | |")


if __name__ == "__main__":
    main()
