"""How many mentions keep their topic id, from a model of Albany's first half to one of all of it.

python -m tools.measure.stability DATA_FOLDER
"""

import random
from pathlib import Path

import click

from tools.measure.data import Records, data_argument, read_albany
from topicstars import Model, rate, train


@click.command()
@data_argument
def main(data_folder: Path) -> None:
    records = sorted(read_albany(data_folder), key=lambda record: record["created_at"])
    earlier = train(records[: len(records) // 2])
    later = train(random.Random(0).sample(records, len(records)), previous=earlier)
    before, after = mentions(records, earlier), mentions(records, later)
    print(f"First half: {', '.join(earlier.names)}\nAll: {', '.join(later.names)}")
    print(f"{len(before & after) / len(before):.1%} of {len(before):,} mentions keep their id.")


def mentions(records: Records, model: Model) -> set[tuple[str, int, str]]:
    """A mention is a passage and one of its topics. One that loses its topic has not kept it."""
    return {
        (event["review_id"], passage["start"], topic)
        for event in rate(records, model)
        for passage in event["passages"]
        for topic in passage["topics"]
    }


if __name__ == "__main__":
    main()
