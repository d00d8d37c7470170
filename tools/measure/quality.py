"""Every suite's figures for the default method, the paper's and the lexicon baseline.

python -m tools.measure.quality DATA_FOLDER
"""

from pathlib import Path

import click

from tools.measure.baseline import rate_by_lexicon
from tools.measure.data import data_argument, paper_options
from tools.measure.suites import NAMES, WITH_OPINION_LABELS, Suite, failed_cases, read_cases


@click.command()
@data_argument
def main(data_folder: Path) -> None:
    cases, notes = read_cases(data_folder), []
    print("| Suite | Figure | Default | Paper | Baseline |\n| --- | --- | --- | --- | --- |")
    for name in NAMES:
        suite, columns = Suite(data_folder, name), []
        for options in (None, paper_options(data_folder)):
            model = suite.train(options=options)
            figures = suite.measure(model)
            if name in WITH_OPINION_LABELS:
                figures |= suite.measure(suite.train(discovered=True, options=options))
            if name == "hotels":
                failed = [case["kind"] for case in failed_cases(cases, model)]
                passed = f"{len(cases) - len(failed)} of {len(cases)}"
                notes.append(f"Hard cases, {model.method} method: {passed}; failed: {failed}")
            columns.append(figures)
        columns.append(suite.score(rate_by_lexicon(suite.records, suite.seeds), discovered=False))
        for figure in columns[0]:
            cells = (f"{column[figure]:.3f}" if figure in column else "" for column in columns)
            print(f"| {name} | {figure} | {' | '.join(cells)} |", flush=True)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
