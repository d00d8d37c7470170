"""`topicstars worker`"""

import os
from importlib import import_module

import click

from topicstars_services.workers import WORKERS


@click.command()
@click.argument("service", type=click.Choice(list(WORKERS)))
@click.option("--once", is_flag=True, help="Trainer only: check once, train if due, and exit.")
def worker(service: str, once: bool) -> None:
    """Run one service until it is stopped.

    Start several of one stage, on any machines, and they share its partitions.
    """
    if once and service != "trainer":
        raise click.UsageError("--once is for the trainer only")
    if service != "trainer":
        # A stage scales by processes, so numpy's threads would only fight over the cores.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    from topicstars_services.environment import Environment

    run = import_module(WORKERS[service]).run
    run(Environment(), **({"once": True} if once else {}))
