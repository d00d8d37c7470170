"""Feeds damaged records, keys, headers, and files of topics, models and reviews to their readers.

python -m tools.fuzz [--seed 1] [--cases 10000] [TARGET]...
"""

import resource
import signal
import sys
import traceback
from collections import Counter
from contextlib import suppress
from random import Random

import click

from tools.fuzz.targets import TARGETS
from topicstars.errors import TopicstarsError

# Far above what any sound case takes, and in processor time, so a busy machine passes too.
SECONDS_A_CASE = 10
MEMORY_BYTES = 2 * 2**30


class TooSlow(BaseException):
    """Not an Exception, which the code under test might catch."""


@click.command()
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seed", default=1)
@click.option("--cases", default=10_000, help="For each target.")
def main(targets: tuple[str, ...], seed: int, cases: int) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _give_up)
    faults: Counter[tuple[str, str, int | None]] = Counter()
    for target in targets or TARGETS:
        for case in range(cases):
            signal.setitimer(signal.ITIMER_PROF, SECONDS_A_CASE)
            try:
                with suppress(TopicstarsError):
                    TARGETS[target](Random(f"{seed} {case}"))
            except (Exception, TooSlow) as error:
                frame = traceback.extract_tb(error.__traceback__)[-1]
                place = type(error).__name__, frame.filename, frame.lineno
                if place not in faults:
                    print(f"{target}, case {case}: {traceback.format_exc(-3)[-1500:]}")
                faults[place] += 1
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{faults.total():,} faults, of {len(faults)} kinds.")
    sys.exit(bool(faults))


def _give_up(*_signal: object) -> None:
    raise TooSlow


if __name__ == "__main__":
    main()
