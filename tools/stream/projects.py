"""What many projects cost on one worker a stage: memory, idle CPU, and the wait for a rating.

python -m tools.stream.projects DATA_FOLDER [--projects 50] [--reviews 90]
"""

import random
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import click
import psutil

from tools.harness.clients import Subscriber, publish
from tools.harness.lab import open_lab
from tools.harness.site import Site, running_site
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES, Deployment
from tools.measure.data import Records, data_argument, read_albany
from topicstars.options import Seeds

PATIENCE_SECONDS = 900
IDLE_SECONDS = 8
SUBJECTS = (
    "location host bed bathroom kitchen noise price parking view heating towels wifi garden "
    "stairs coffee shower safety decor space check-in"
)


@click.command()
@data_argument
@click.option("--projects", default=50)
@click.option("--reviews", default=90, help="In each project. From 100 on, each is trained too.")
def main(data_folder: Path, projects: int, reviews: int) -> None:
    records, chance = read_albany(data_folder), random.Random(1)
    with open_lab() as lab, lab.deployment("projects") as stream, running_site(stream) as site:
        for service in ("trainer", "alerter"):
            stream.start(service)
        stream.start_ready(*STAGES)
        fill(site, range(1), records, reviews, chance)
        few, idle_with_few = megabytes(stream), idle_cpu(stream)
        fill(site, range(1, projects), records, reviews, chance)
        many, idle_with_many = megabytes(stream), idle_cpu(stream)

        print(f"| process | MB with 1 | with {projects} | each further | idle % of a core |")
        print("| --- | --- | --- | --- | --- |")
        for name in few:
            each = (many[name] - few[name]) / (projects - 1)
            print(
                f"| {name} | {few[name]:.0f} | {many[name]:.0f} | {each:.2f} | "
                f"{idle_with_few[name]:.0f} to {idle_with_many[name]:.0f} |"
            )
        print(f"\nA review in every project at once: {round_trip(stream, projects):.1f} s")


def fill(
    site: Site, numbers: Iterable[int], records: Records, count: int, chance: random.Random
) -> None:
    """Makes projects, each with ten topics of its own, and opens each one's Overview."""
    stream = site.deployment
    names = [f"p{number}" for number in numbers]
    for name in names:
        subjects = chance.sample(SUBJECTS.split(), 10)
        seeds: Seeds = {subject: [subject, chance.choice(subjects)] for subject in subjects}
        stream.create_project(name, seeds)
        chosen = chance.sample(records, count)
        publish(stream.kafka, [{**record, "project": name} for record in chosen])
    stream.drain(seconds=PATIENCE_SECONDS)
    for name in names:
        wait_until(partial(is_shown, site, name, count), f"{name}'s ratings", PATIENCE_SECONDS)


def is_shown(site: Site, project: str, count: int) -> bool:
    is_rated = site.deployment.reviews(project).count_documents({"rated": True}) == count
    return is_rated and site.http.get("/", params={"project": project}).is_success


def megabytes(stream: Deployment) -> dict[str, float]:
    return {w.name: psutil.Process(w.pid).memory_info().rss / 1e6 for w in stream.workers}


def idle_cpu(stream: Deployment) -> dict[str, float]:
    processes = {worker.name: psutil.Process(worker.pid) for worker in stream.workers}
    for process in processes.values():
        process.cpu_percent()
    time.sleep(IDLE_SECONDS)
    return {name: process.cpu_percent() for name, process in processes.items()}


def round_trip(stream: Deployment, projects: int) -> float:
    review = {"review_id": "last", "text": "The bed was hard, but the view was lovely."}
    with Subscriber(stream.kafka, from_beginning=False) as rated:
        started = time.monotonic()
        publish(stream.kafka, [{**review, "project": f"p{n}"} for n in range(projects)])
        wait_until(lambda: len(rated.poll()) >= projects, "every project's rating")
        return time.monotonic() - started


if __name__ == "__main__":
    main()
