"""Every suite's figures for one way of rating.

python -m tools.measure.quality DATA_FOLDER [--rater fast|balanced|full|paper|lexicon] [SUITE...]
"""

from pathlib import Path
from statistics import fmean
from typing import get_args

import click

from tools.measure.baseline import rate_by_lexicon
from tools.measure.data import data_argument, paper_options
from tools.measure.suites import (
    ENGLISH,
    OTHER_LANGUAGES,
    WITH_STARS,
    Suite,
    failed_cases,
    read_cases,
)
from topicstars import TrainingOptions
from topicstars.method import Effort


@click.command()
@data_argument
@click.argument("names", nargs=-1)
@click.option(
    "--rater", type=click.Choice([*get_args(Effort), "paper", "lexicon"]), default="balanced"
)
@click.option("--discovered", is_flag=True, help="Find the topics, in place of taking the suites'.")
def main(data_folder: Path, names: tuple[str, ...], rater: str, discovered: bool) -> None:
    options = paper_options(data_folder) if rater == "paper" else TrainingOptions(effort=rater)
    figures = {}
    for name in names or (*ENGLISH, *OTHER_LANGUAGES, *(() if discovered else WITH_STARS)):
        suite = Suite(data_folder, name)
        if rater == "lexicon":
            figures[name] = suite.score(
                rate_by_lexicon(suite.records, suite.seeds), discovered=False
            )
        else:
            model = suite.train(discovered=discovered, options=options)
            figures[name] = suite.measure(model)
            if discovered:
                print(f"{name} topics: {', '.join(model.names.values())}")
            elif name == "hotels":
                cases = read_cases(data_folder)
                failed = [case["kind"] for case in failed_cases(cases, model)]
                print(f"hard cases: {len(cases) - len(failed)} of {len(cases)}; failed: {failed}")
        _show(name, figures[name])
    for title, group in (("English", ENGLISH), ("other languages", OTHER_LANGUAGES)):
        if figures.keys() >= set(group):
            _show(
                f"mean, {title}",
                {key: fmean(figures[n][key] for n in group) for key in figures[group[0]]},
            )


def _show(title: str, figures: dict[str, float]) -> None:
    print(f"{title}:", *(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
