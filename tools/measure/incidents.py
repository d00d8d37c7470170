"""Measures `rate --alerts`, training included, on new incidents written in several languages.

python -m tools.measure.incidents DATA_FOLDER WORK_FOLDER

The incidents are in incidents.txt. They go among Netflix's reviews, or among M-ABSA's translated
restaurant sentences at random times. Each file is rated once, into WORK_FOLDER.
"""

import gzip
import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Final

import click
import orjson

from tools.measure.alerts import PLANTED_DAYS, alerts_of, describe, rated
from tools.measure.data import Records, data_argument, read_records

WRITTEN: Final = Path(__file__).with_suffix(".txt")
RESTAURANT_FROM: Final = datetime(2024, 1, 1, tzinfo=UTC)
RESTAURANT_DAYS: Final = 90
STARTS: Final = {
    "food poisoning": RESTAURANT_FROM + timedelta(days=45),
    "card payments": RESTAURANT_FROM + timedelta(days=70),
    "overheating": datetime(2024, 5, 28, tzinfo=UTC),
}


@click.command()
@data_argument
@click.argument("work_folder", type=click.Path(file_okay=False, path_type=Path))
def main(data_folder: Path, work_folder: Path) -> None:
    work_folder.mkdir(exist_ok=True)
    for (host, language), incidents in read_incidents().items():
        planted = {name: plant(name, texts) for name, texts in incidents.items()}
        records = host_records(data_folder / "data", host, language)
        records += [record for each in planted.values() for record in each]
        source = work_folder / f"{host}-{language}.reviews.jsonl"
        source.write_bytes(b"\n".join(map(orjson.dumps, records)))
        file = rated(source, work_folder, "normal")
        others = file.fired(file.events)
        print(f"\n{host}, {language}")
        for name, reviews in planted.items():
            ids = {review["review_id"] for review in reviews}
            own = alerts_of(ids, others)
            print(f"  {name}, {len(ids)} reviews: {len(own)} alerts")
            for alert in own:
                others.remove(alert)
                delay = datetime.fromisoformat(alert["raised_at"]) - STARTS[name]
                print(f"    after {delay / timedelta(hours=1):.0f} h: {describe(alert, file)}")
                print(
                    f"    {len(ids.intersection(alert['review_ids']))} of its reviews are planted"
                )
        for alert in others:
            print(f"  besides: {describe(alert, file)}")


def read_incidents() -> dict[tuple[str, str], dict[str, list[str]]]:
    incidents: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(dict)
    for section in WRITTEN.read_text().split("\n\n")[1:]:
        heading, *texts = section.splitlines()
        host, language, name = heading.strip("[]").split(maxsplit=2)
        incidents[host, language][name] = texts
    return incidents


def plant(name: str, texts: list[str]) -> Records:
    return at_random_times(name, texts, STARTS[name], PLANTED_DAYS)


def host_records(data: Path, host: str, language: str) -> Records:
    if host == "netflix":
        return read_records(data / "streams" / "netflix.csv.gz")
    packed = (data / "labelled" / "research" / f"parallel-{host}.json.gz").read_bytes()
    texts = [each["texts"][language] for each in orjson.loads(gzip.decompress(packed))["sentences"]]
    return at_random_times(host, texts, RESTAURANT_FROM, RESTAURANT_DAYS)


def at_random_times(name: str, texts: list[str], start: datetime, days: int) -> Records:
    chance = random.Random(name)
    return [
        {
            "review_id": f"{name}-{number}",
            "text": text,
            "created_at": (start + timedelta(days=days * chance.random())).isoformat(),
        }
        for number, text in enumerate(texts)
    ]


if __name__ == "__main__":
    main()
