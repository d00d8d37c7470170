"""Times each feature of the command line, Python and the stream, on a small and a large input.

python -m tools.measure.interfaces DATA_FOLDER [--part files|python|stream|growth]
"""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import click
import pandas
import psutil

from tools.harness.lab import Lab, open_lab
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES, TOPICSTARS
from tools.measure.data import data_argument, read_albany, read_records
from topicstars import Model, rate, rate_table, train

# Reviews of restaurants, on which no speed was tuned.
_REVIEWS: Final = "data/training/restaurants.jsonl.gz"
_PARTS: Final = ("files", "python", "stream", "growth")
_SMALL: Final = 200
_FIRST_RATING: Final = "import topicstars as t; list(t.rate(['Tasty.'], t.Model.load('m.model')))"

# A step with no name only prepares the next.
Steps = Iterator[tuple[str | None, Callable[[], object]]]


@click.command()
@data_argument
@click.option("--part", "parts", type=click.Choice(_PARTS), multiple=True, default=_PARTS)
@click.option("--large", default=10_000, help="How many reviews the large input has at most.")
def main(data_folder: Path, parts: tuple[str, ...], large: int) -> None:
    reviews = pandas.DataFrame(read_records(data_folder / _REVIEWS)).sample(frac=1, random_state=0)
    with TemporaryDirectory() as name:
        tables = {Path(name, str(size)): dated(reviews[:size]) for size in (_SMALL, large)}
        times: defaultdict[str, list[str]] = defaultdict(list)
        for folder, table in tables.items():
            write_inputs(folder, table)
            take(times, training_steps(folder))
            if "files" in parts:
                take(times, file_steps(folder))
            if "python" in parts:
                take(times, python_steps(folder, table))
        if "stream" in parts:
            with open_lab() as lab:
                for folder, table in tables.items():
                    take(times, stream_steps(lab, folder, table))
        print_table(times, *(f"{len(table):,} reviews" for table in tables.values()))
        if "growth" in parts:
            albany, growth = pandas.DataFrame(read_albany(data_folder)), defaultdict(list)
            take(growth, growth_steps(folder, albany))
            print_table(growth, "Albany once", "ten times")


def training_steps(folder: Path) -> Steps:
    yield "`train`", command(folder, "train in.jsonl --out m.model")


def file_steps(folder: Path) -> Steps:
    run, fast = partial(command, folder), "--model m.model --effort fast --out"
    yield "`--help`", run("--help")
    yield "`rate --model`", run("rate in.jsonl --model m.model --out out.jsonl")
    yield "`rate --model --effort fast`", run(f"rate in.jsonl {fast} out.jsonl")
    for kind in ("csv", "xlsx", "parquet"):
        yield f"… from .{kind}", run(f"rate in.{kind} {fast} out.jsonl")
    for kind in ("csv", "xlsx", "parquet"):
        yield f"… to .{kind}", run(f"rate in.jsonl {fast} out.{kind}")
    for flag, file in (("report", "r.html"), ("alerts", "a.jsonl"), ("to-check", "sheet.csv")):
        yield f"… with `--{flag}`", run(f"rate in.jsonl {fast} out.jsonl --{flag} {file}")
    checked = "--corrections sheet.csv --all-checked"
    yield "… with `--corrections`", run(f"rate in.jsonl {fast} out.jsonl {checked}")
    yield "`train --corrections`", run(f"train in.jsonl --out taught.model {checked}")


def python_steps(folder: Path, table: pandas.DataFrame) -> Steps:
    fresh = partial(subprocess.run, [sys.executable, "-c", _FIRST_RATING], cwd=folder, check=True)
    yield "Python, from its start to one rating", fresh
    model, texts = Model.load(folder / "m.model").with_effort("fast"), table["text"].tolist()
    yield None, lambda: train(texts[:_SMALL])
    yield "Python's `rate`, fast", lambda: list(rate(texts, model))
    yield "Python's `rate_table`, fast", lambda: rate_table(table, model)
    yield "Python's `train`", lambda: train(texts)


def stream_steps(lab: Lab, folder: Path, table: pandas.DataFrame) -> Steps:
    model = Model.load(folder / "m.model").with_effort("fast")
    with lab.deployment(f"size{len(table)}") as stream:

        def run(line: str, file: str | None = None) -> None:
            stream.run(*line.split(), *([folder / file] if file else [])).check_returncode()

        def publish(file: str, **stored: bool) -> None:
            run("publish --source none", file)
            wait_until(lambda: stream.reviews().count_documents(stored) == len(table), "the store")

        stream.activate(model)
        yield "Five workers start", lambda: stream.start_ready(*STAGES)
        yield "`publish`, until all is rated and stored", lambda: publish("in.jsonl", rated=True)
        yield "`status`", lambda: run("status")
        yield "`corrections export`", lambda: run("corrections export --out", "stored.csv")
        yield "`corrections import`", lambda: run("corrections import --all-checked", "stored.csv")
        yield "`models rename`", lambda: run(f"models rename {model.topics[0].id} Renamed")
        yield "`models rerate`", lambda: run("models rerate")
        erasures = table[["review_id"]].assign(deleted=True)
        erasures.to_json(folder / "erase.jsonl", orient="records", lines=True)
        yield "`publish` of erasures, until stored", lambda: publish("erase.jsonl", deleted=True)


def growth_steps(folder: Path, table: pandas.DataFrame) -> Steps:
    for copies in (1, 10):
        repeated = pandas.concat([table] * copies, ignore_index=True)
        repeated.assign(review_id=repeated.index).to_csv(folder / "copies.csv", index=False)
        line = "rate copies.csv --model m.model --effort fast --out out.jsonl"
        yield "`rate --model --effort fast`", command(folder, line)


def dated(reviews: pandas.DataFrame) -> pandas.DataFrame:
    """Spread the reviews over a year and 50 items, so that the report and the alerts have work."""
    days = pandas.date_range("2025-01-01", "2025-12-31", len(reviews)).strftime("%Y-%m-%d")
    items = [f"place{n % 50}" for n in range(len(reviews))]
    return reviews[["review_id", "text", "stars"]].assign(created_at=days, item_id=items)


def write_inputs(folder: Path, table: pandas.DataFrame) -> None:
    folder.mkdir()
    table.to_json(folder / "in.jsonl", orient="records", lines=True)
    table.to_csv(folder / "in.csv", index=False)
    table.to_excel(folder / "in.xlsx", index=False)
    table.to_parquet(folder / "in.parquet", index=False)


def command(folder: Path, line: str) -> Callable[[], object]:
    words = [*TOPICSTARS, *line.split()]
    return partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)


def take(times: defaultdict[str, list[str]], steps: Steps) -> None:
    for name, step in steps:
        started, used = time.perf_counter(), cpu_seconds()
        step()
        if name:
            times[name].append(f"{time.perf_counter() - started:.1f} ({cpu_seconds() - used:.1f})")
            click.echo(f"{name}: {times[name][-1]}", err=True)


def cpu_seconds() -> float:
    """Of this process and all that it has started, the servers included."""
    total, this = 0.0, psutil.Process()
    for process in (this, *this.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def print_table(times: dict[str, list[str]], *inputs: str) -> None:
    print(f"| Seconds (of CPU) | {' | '.join(inputs)} |\n| --- | --- | --- |")
    for name, cells in times.items():
        print(f"| {name} | {' | '.join(cells)} |")
    print()


if __name__ == "__main__":
    main()
