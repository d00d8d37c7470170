"""Faults in a seeded order, while reviews and corrections flow in four projects; then the audit.

python -m tools.stream.soak DATA_FOLDER [--reviews 1000000 --faults 100 --longest 60]
"""

import gc
import random
import signal
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click

from tools.harness import sabotage
from tools.harness.audit import audit_events
from tools.harness.clients import Event, Subscriber, publish
from tools.harness.lab import Lab, open_lab
from tools.harness.person import correcting, drain_corrections
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES, TOPICSTARS, Deployment
from tools.harness.workload import Workload
from tools.measure.data import data_argument, read_albany
from tools.stream.incident import Incidents, calm_weeks
from topicstars.model import Model
from topicstars_services.store.connection import Database
from topicstars_services.store.registry import Registry

PATIENCE_SECONDS = 900
SERVICES = (*STAGES, "alerter", "trainer")
TOPICS = {"location": ["location", "walk"], "host": ["host", "reply"], "room": ["room", "bed"]}
# One has topics from the start, one waits for a first model, and one is deleted and made again.
OTHER_PROJECTS = {"given": TOPICS, "waiting": None, "reborn": TOPICS}
SETTINGS = {
    "TOPICSTARS_SESSION_SECONDS": "6",
    # Frequent, quick and always activated retraining, so that models change under the faults.
    "TOPICSTARS_SAMPLE_SIZE": "1000",
    "TOPICSTARS_SETTLE_DEADLINE_SECONDS": "5",
    "TOPICSTARS_COHERENCE_TOLERANCE": "2",
    "TOPICSTARS_TAGGED_TOLERANCE": "1",
    "TOPICSTARS_AUTO_RERATE_LIMIT": "20000",
    # By default the corrections would keep the trainer at work without a pause.
    "TOPICSTARS_RETRAIN_CORRECTIONS": "2000",
}


@dataclass(frozen=True)
class Faults:
    lab: Lab
    stream: Deployment
    program: Sequence[str]
    chance: random.Random
    workloads: dict[str, Workload]
    texts: Sequence[str]

    def schedule(self, count: int | None) -> list[tuple[str, Callable[[], None]]]:
        """Every fault once, or else as many rounds of them as make `count`."""
        faults = self.shuffled()
        while count and len(faults) < count:
            faults += self.shuffled()
        return faults[:count]

    def shuffled(self) -> list[tuple[str, Callable[[], None]]]:
        stream = self.stream
        faults: dict[str, Callable[[], None]] = {
            **{f"kill -9 the {s}": partial(self.kill, s) for s in SERVICES},
            **{f"one {s} joins and another leaves": partial(self.replace, s) for s in STAGES},
            "kill -9 the trainer in mid-publish": self.kill_trainer_in_mid_publish,
            "restart the broker": self.restart_broker,
            "kill -9 MongoDB": self.kill_mongo,
            "reject the cleaner's messages": partial(self.reject, "cleaner", stream.topics.cleaned),
            "reject the rater's messages": partial(self.reject, "rater", stream.topics.rated),
            "corrupt the cached models and lose the stored ones": self.damage_models,
        }
        shuffled = self.chance.sample(list(faults.items()), len(faults))
        return [("delete a project under load, and make it again", self.renew_project), *shuffled]

    def renew_project(self) -> None:
        publish(self.stream.kafka, self.workloads["reborn"].more(2_000))
        self.stream.delete_project("reborn")
        self.stream.create_project("reborn", TOPICS)
        self.workloads["reborn"] = Workload(self.texts, self.chance.randrange(1000), "reborn")

    def kill(self, service: str) -> None:
        self.linger()
        self.stream[service].kill()

    def replace(self, stage: str) -> None:
        leaving = self.stream[stage]
        self.stream.start(stage, self.program).wait_until_ready(PATIENCE_SECONDS)
        self.linger()
        self.stream.remove(leaving)

    def kill_trainer_in_mid_publish(self) -> None:
        self.stream.remove(self.stream["trainer"])
        program = sabotage.sabotaged(sabotage.die_before_announcing)
        doomed = self.stream.start("trainer", program, retrain_hours=0.001)
        wait_until(lambda: not doomed.running, "the trainer to publish", PATIENCE_SECONDS)
        assert doomed.exit_status() == -signal.SIGKILL, doomed.last_words()
        self.stream.remove(doomed)
        self.stream.start("trainer")

    def restart_broker(self) -> None:
        self.lab.kafka.stop()
        self.linger()
        self.lab.kafka.start()

    def kill_mongo(self) -> None:
        self.lab.mongo.stop(grace=0)
        time.sleep(self.chance.uniform(10, 15))
        self.lab.mongo.start()

    def reject(self, stage: str, topic: str) -> None:
        with self.stream.rejecting(topic):
            assert self.stream[stage].exit_status(PATIENCE_SECONDS) == 1

    def damage_models(self) -> None:
        chunks = self.stream.database["model_files.chunks"]
        backup = list(chunks.find())
        chunks.delete_many({"_id": {"$in": [chunk["_id"] for chunk in backup]}})
        for cached in Path(self.stream.env["TOPICSTARS_MODEL_CACHE"]).glob("*.model"):
            cached.write_bytes(self.chance.randbytes(1000))
        self.stream["scorer"].start()
        self.stream["scorer"].wait_for_log("cannot load the model; trying again", PATIENCE_SECONDS)
        self.linger()
        chunks.insert_many(backup)

    def linger(self) -> None:
        time.sleep(self.chance.uniform(0.5, 4))


@click.command()
@data_argument
@click.option("--seed", default=1)
@click.option("--reviews", default=100_000)
@click.option("--faults", "most_faults", type=int, help="By default, one of each kind.")
@click.option("--longest", default=10_000, help="Use only reviews of up to so many characters.")
@click.option("--effort", default="fast")
@click.option("--keep", type=Path, help="A new folder in which to leave the logs and the data.")
@click.option("--acknowledge-early", is_flag=True, help="Sabotage the workers: the soak must fail.")
def main(
    data_folder: Path,
    seed: int,
    reviews: int,
    most_faults: int | None,
    longest: int,
    effort: str,
    keep: Path | None,
    acknowledge_early: bool,
) -> None:
    texts = [
        record["text"] for record in read_albany(data_folder) if len(record["text"]) <= longest
    ]
    workload = Workload(texts, seed)
    others = {name: Workload(texts, seed + n, name) for n, name in enumerate(OTHER_PROJECTS, 1)}
    program = sabotage.sabotaged(sabotage.acknowledge_early) if acknowledge_early else TOPICSTARS
    started = time.monotonic()
    # It would walk a million events over and over, and find no cycle.
    gc.set_threshold(1_000_000)
    with (
        open_lab(keep) as lab,
        lab.deployment("soak", TOPICSTARS_EFFORT=effort, **SETTINGS) as stream,
    ):
        for service in SERVICES:
            stream.start(service, program)
        stream["trainer"].wait_for_log("status", PATIENCE_SECONDS)
        for name, topics in OTHER_PROJECTS.items():
            stream.create_project(name, topics)
        publish(stream.kafka, workload.more(2_000) + calm_weeks(workload))
        publish(stream.kafka, calm_weeks(others["given"]))
        wait_until(lambda: stream.status().model, "a first model", PATIENCE_SECONDS)

        incidents = Incidents(stream)
        incidents.begin(others["given"])
        striker = Faults(lab, stream, program, random.Random(seed), others, texts)
        schedule = striker.schedule(most_faults)
        for number, (name, strike) in enumerate(schedule):
            print(f"{time.monotonic() - started:4.0f} s {len(workload.latest):8,} reviews: {name}")
            if number == len(schedule) // 2:
                incidents.begin(workload)
            # A burst first, so that the fault finds full batches in flight.
            burst = reviews * number // len(schedule) - len(workload.latest)
            publish(stream.kafka, workload.more(max(burst, 1_000)))
            for other in others.values():
                publish(stream.kafka, other.more(150))
            with (
                workload.flowing(stream.kafka),
                others["given"].flowing(stream.kafka, 20),
                correcting(stream, workload),
                correcting(stream, others["given"]),
            ):
                strike()
            stream.revive()
        publish(stream.kafka, workload.more(reviews - len(workload.latest)))
        faults = settle_and_audit(stream, [workload, *others.values()])
        faults |= incidents.audit(PATIENCE_SECONDS)
    print(f"{time.monotonic() - started:4.0f} s for {len(schedule)} faults.")
    print(f"FAILED: {faults}" if faults else "Passed: nothing lost, and nothing differs.")
    sys.exit(bool(faults))


def settle_and_audit(stream: Deployment, workloads: Sequence[Workload]) -> dict[str, object]:
    def is_all_rated() -> bool:
        stream.revive()
        return not any(stream.reviews(w.project).find_one({"rated": False}) for w in workloads)

    stream.drain(seconds=PATIENCE_SECONDS)
    wait_until(is_all_rated, "the trainer to send what was passed over", PATIENCE_SECONDS)
    stream.remove(stream["trainer"])
    drain_corrections(stream, [w.project for w in workloads], PATIENCE_SECONDS)
    faults: dict[str, object] = {}
    with Subscriber(stream.kafka) as rated:
        events = rated.read_all()
    for workload in workloads:
        models = stream.within(workload.project, load_models)
        if found := audit_events(stream, workload, models, events):
            faults[workload.project] = found
        summarise(workload, [event for event in events if event["project"] == workload.project])
    live = stream.reviews("reborn").name.removesuffix("reviews")
    names = stream.database.list_collection_names()
    if left := [name for name in names if ".reborn." in name and not name.startswith(live)]:
        faults["left of a deleted project"] = left
    return faults


async def load_models(database: Database) -> list[Model]:
    registry = Registry(database)
    return [await registry.load(version["_id"]) for version in await registry.versions()]


def summarise(workload: Workload, events: Sequence[Event]) -> None:
    repeats = len(events) - len({(event["review_id"], event["sequence"]) for event in events})
    versions = {event["model_version"] for event in events} - {None}
    erased = sum(edit is None for edit in workload.latest.values())
    print(
        f"{workload.project}: {len(workload.latest):,} reviews, {erased:,} of them erased, "
        f"{len(workload.corrections):,} corrected, and {len(workload.bad):,} bad records; "
        f"{len(events):,} events under {len(versions)} models, {repeats:,} repeats."
    )


if __name__ == "__main__":
    main()
