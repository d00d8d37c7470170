"""Faults of our own code: dead letters and their replay, a broken worker, and stalled commits."""

import orjson
from confluent_kafka.admin import AdminClient

from tools.harness.clients import Subscriber, client_config, publish
from tools.harness.sabotage import choke_on_everything, choke_on_words, never_commit, sabotaged
from tools.harness.waiting import wait_until

WORDS = {"kaboom": "cleaner", "kapow": "scorer"}


def forget_replay_commits(deployment):
    """As Kafka does after a week."""
    admin, group = AdminClient(client_config(deployment.kafka)), deployment.kafka.replay_group
    admin.delete_consumer_groups([group])[group].result(60)


def test_a_replay_rates_what_failed_but_undoes_no_edit_or_erasure(deployment, sample_model):
    deployment.activate(sample_model)
    faulty = [deployment.start(stage, sabotaged(choke_on_words)) for stage in WORDS.values()]
    deployment.start_ready("tagger", "rater", "archiver")
    failing = {
        f"{word}-{fate}": f"A dirty room, {word}."
        for word in WORDS
        for fate in ("kept", "edited", "erased")
    }
    good = {f"good-{number}": "A clean room." for number in range(20)}
    publish(deployment.kafka, [{"review_id": i, "text": t} for i, t in (failing | good).items()])
    deployment.drain()

    letters = map(orjson.loads, deployment.run("dead", "list", "--json").stdout.splitlines())
    assert {letter["review_id"]: letter["stage"] for letter in letters} == {
        review_id: WORDS[review_id.partition("-")[0]] for review_id in failing
    }
    listing = deployment.run("dead", "list").stdout
    assert listing.count("KeyError in run") == deployment.status().dead_letters == 6
    for worker in faulty:
        assert len(worker.logged("dead letter")) == 3
        assert "dirty room" not in worker.log.read_text() + listing
        deployment.remove(worker)

    deployment.start_ready(*WORDS.values())
    for word in WORDS:
        edit = {"review_id": f"{word}-edited", "text": "Spotless after all."}
        publish(deployment.kafka, [edit, {"review_id": f"{word}-erased", "deleted": True}])
    publish(deployment.kafka, [(None, b"not JSON"), (None, None)])
    deployment.drain(["cleaner"])
    report = deployment.run("dead", "replay").stdout
    assert report == "Replayed 4. Left out 2 as erased and 2 as still invalid.\n"
    assert deployment.status().dead_letters == 0
    forget_replay_commits(deployment)
    assert deployment.status().dead_letters == 0
    publish(deployment.kafka, [(None, b"a later one")])
    deployment.drain(["cleaner"])
    assert deployment.status().dead_letters == 1
    assert "Left out 0 as erased and 1 as still" in deployment.run("dead", "replay").stdout
    deployment.drain()

    with Subscriber(deployment.kafka) as rated:
        events = rated.read_all()
    stored = {d["_id"]: (d["status"], d["text"]) for d in deployment.database["reviews"].find()}
    assert stored.keys() == failing.keys() | good.keys()
    for word in WORDS:
        assert stored[f"{word}-kept"] == ("rated", failing[f"{word}-kept"])
        assert stored[f"{word}-edited"][1] == "Spotless after all."
        assert {e["status"] for e in events if e["review_id"] == f"{word}-erased"} == {"deleted"}


def test_no_number_of_records_that_break_our_code_stops_a_stage_but_a_broken_release_does(
    deployment, sample_model
):
    deployment.activate(sample_model)
    choking = [deployment.start(stage, sabotaged(choke_on_words)) for stage in WORDS.values()]
    deployment.start("tagger")
    flood = [
        {"review_id": f"{word}{n}", "text": f"A {word}."} for word in WORDS for n in range(100)
    ]
    publish(deployment.kafka, [*flood, *[(None, b"not JSON")] * 100])
    wait_until(lambda: deployment.status().dead_letters == 300, "every dead letter")
    deployment.drain(["cleaner", "tagger", "scorer"])

    for worker in reversed(choking):
        assert not worker.logged("failed")
        deployment.remove(worker)
        broken = deployment.start(worker.name, sabotaged(choke_on_everything))
        publish(deployment.kafka, [{"review_id": "sound", "text": "A clean room."}])
        assert broken.exit_status() == 1
        assert "even a sound review fails" in broken.wait_for_log("failed")["error"]
        assert deployment.lags()[worker.name]
    assert deployment.status().dead_letters == 300


def test_stalled_commits_fail_the_liveness_check(deployment):
    cleaner = deployment.start("cleaner", sabotaged(never_commit), stall_seconds=3)
    assert cleaner.wait_until_ready().get("/healthz").status_code == 200
    publish(deployment.kafka, [{"review_id": 1, "text": "Fine."}])
    wait_until(lambda: cleaner.metric("topicstars_commit_stall_seconds") > 3, "the stall")
    assert cleaner.get("/healthz").status_code == 503
