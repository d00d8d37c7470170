"""Lists the largest complaints of a file with some of their passages, for a judge to read.

python -m tools.measure.subtopics FILE [--bertopic-python PATH]
"""

import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Final

import click
import orjson

from tools.measure.data import read_records
from topicstars import rate, train

_LARGEST, _PASSAGES = 20, 10
_COMPLAINT_BELOW: Final = -0.25


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--bertopic-python", type=Path, help="A Python that has BERTopic, to compare with.")
def main(file: Path, bertopic_python: Path | None) -> None:
    records = read_records(file)
    model = train(records)
    names = {each.id: each.name for each in model.subtopics if each.kind == "complaint"}
    complaints, groups = [], defaultdict(list)
    for event in rate(records, model):
        for passage in event["passages"]:
            text = " ".join(event["text"][passage["start"] : passage["end"]].split())
            found = [names[each] for each in passage["subtopics"] if each in names]
            for name in found:
                groups[name].append(text)
            if found or passage["sentiment"] < _COMPLAINT_BELOW:
                complaints.append(text)
    _show("topicstars", groups, len(complaints))
    if bertopic_python:
        script, started = Path(__file__).with_name("bertopic_groups.py"), time.perf_counter()
        command = [bertopic_python, "-P", script]
        theirs = orjson.loads(subprocess.check_output(command, input=orjson.dumps(complaints)))
        _show(f"BERTopic, in {time.perf_counter() - started:.0f} s", theirs, len(complaints))


def _show(method: str, groups: Mapping[str, list[str]], complaints: int) -> None:
    placed = sum(map(len, groups.values()))
    print(f"== {method}: {len(groups)} groups, with {placed:,} places for {complaints:,} passages")
    for name in sorted(groups, key=lambda name: -len(groups[name]))[:_LARGEST]:
        print(f"# {name} ({len(groups[name])})")
        sample = random.Random(0).sample(groups[name], min(_PASSAGES, len(groups[name])))
        print(*(f"{number} {text}" for number, text in enumerate(sample)), sep="\n")


if __name__ == "__main__":
    main()
