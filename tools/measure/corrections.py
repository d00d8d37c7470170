"""What a model gains from reviews checked through the queue, with gold labels for the person.

python -m tools.measure.corrections DATA_FOLDER [--checked 100] [--effort balanced] [SUITE...]

The checked reviews are left out of the score, both before and after.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Final, get_args

import click

from tools.measure.data import data_argument
from tools.measure.suites import ENGLISH, Suite
from topicstars import Correction, Model, TrainingOptions, rate, train
from topicstars.corrections import Stars, side, stars_of, whole_verdict
from topicstars.method import Effort
from topicstars.training.accuracy import predict, tally
from topicstars.training.choosing import to_check
from topicstars.training.lots import is_in_lot

_HANDFUL: Final = 5
_WRONG_ONE_IN: Final = 10


@click.command()
@data_argument
@click.argument("names", nargs=-1)
@click.option("--checked", default=100, help="How many reviews the person checks.")
@click.option("--effort", type=click.Choice(get_args(Effort)), default="balanced")
def main(data_folder: Path, names: tuple[str, ...], checked: int, effort: Effort) -> None:
    options, gains = TrainingOptions(effort=effort), {}
    for name in names or ENGLISH:
        suite = Suite(data_folder, name)
        model = suite.train(options=options)
        events = list(rate(suite.records, model))
        before = {event["review_id"]: stars_of(event) for event in events}
        texts = {event["review_id"]: event["text"] for event in events}
        verdicts = {
            id_: Correction(id_, texts[id_], _as_typed(stars, before[id_], model), whole=True)
            for id_, stars in suite.gold.items()
        }
        own = _opinion_f1(list(verdicts.values()), [before[id_] for id_ in verdicts], model)
        scorers = suite.score(events, discovered=False)["opinion_f1"]
        print(f"{name}: opinion_f1 {own:.3f}, and {scorers:.3f} by the suites' scorer")
        queue = _queue(verdicts, model, checked)
        cases = {
            f"{checked} checked": queue,
            "a tenth wrong": _spoiled(queue, list(verdicts.values())),
            f"{_HANDFUL} checked": queue[:_HANDFUL],
        }
        for case, corrections in cases.items():
            seen = {correction.review_id for correction in corrections}
            rest = [verdict for id_, verdict in verdicts.items() if id_ not in seen]
            taught = train(suite.records, suite.seeds, options=options, corrections=corrections)
            old = _opinion_f1(rest, [before[verdict.review_id] for verdict in rest], model)
            new = _opinion_f1(rest, predict(taught, rest), model)
            gains.setdefault(case, []).append(new - old)
            print(f"  {case}: {old:.3f} to {new:.3f}, {new - old:+.3f}", flush=True)
    for case, each in gains.items():
        print(f"mean, {case}: {fmean(each):+.3f}, at least {min(each):+.3f}")


def _as_typed(gold: Mapping[str, int], rated: Mapping[str, int], model: Model) -> Stars:
    """Gold labels give only the side, and a person leaves stars that are on the right one."""
    kept = {t: stars for t, stars in rated.items() if t in gold and side(stars) == side(gold[t])}
    return whole_verdict({**gold, **kept}, model.topics)


def _queue(verdicts: Mapping[str, Correction], model: Model, count: int) -> list[Correction]:
    offered = to_check((verdict.review for verdict in verdicts.values()), model, count)
    ids = (review["review_id"] for review in offered)
    return [replace(verdicts[id_], random=is_in_lot(id_)) for id_ in ids]


def _spoiled(queue: Sequence[Correction], verdicts: Sequence[Correction]) -> list[Correction]:
    """Give every tenth review the ratings of another that is rated otherwise."""
    chance, spoiled = random.Random(0), list(queue)
    for place in range(0, len(queue), _WRONG_ONE_IN):
        others = [each for each in verdicts if _sides(each) != _sides(queue[place])]
        spoiled[place] = replace(queue[place], ratings=chance.choice(others).ratings)
    return spoiled


def _sides(verdict: Correction) -> dict[str, int]:
    return {topic: side(stars) for topic, stars in verdict.ratings.items() if stars}


def _opinion_f1(verdicts: Sequence[Correction], rated: Sequence[Stars], model: Model) -> float:
    tallies = [tally(*pair, model.topics) for pair in zip(verdicts, rated, strict=True)]
    right, given, wanted = map(sum, zip(*tallies, strict=True))
    return 2 * right / (given + wanted)


if __name__ == "__main__":
    main()
