"""Each fault strikes while reviews flow and are corrected, and the loss check must find nothing."""

from contextlib import contextmanager
from pathlib import Path

import orjson
import pytest

from tools.harness.audit import audit
from tools.harness.clients import publish
from tools.harness.person import correcting, drain_corrections
from tools.harness.sabotage import acknowledge_early, sabotaged
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES
from tools.harness.workload import Workload

HANDLED = "topicstars_reviews_total"


@pytest.fixture(scope="module")
def workload(sample_reviews):
    return Workload([review["text"] for review in sample_reviews])


@pytest.fixture(scope="module")
def models(sample_model):
    return sample_model, sample_model.edited(rename={"location": "Area"})


@pytest.fixture
def losing_nothing(stream, workload, models):
    @contextmanager
    def check():
        with workload.flowing(stream.kafka), correcting(stream, workload):
            yield
        drain_corrections(stream, [workload.project], 120)
        assert audit(stream, workload, models) == {}

    return check


def wait_for_work(worker):
    before = worker.metric(HANDLED)
    wait_until(lambda: worker.metric(HANDLED) > before, f"the {worker.name} to handle reviews")


@pytest.mark.parametrize("stage", STAGES)
def test_a_killed_worker_loses_nothing(stream, losing_nothing, stage):
    with losing_nothing():
        wait_for_work(stream[stage])
        stream[stage].kill()
        stream[stage].start()


def test_workers_share_partitions_as_they_join_and_leave(stream, losing_nothing):
    with losing_nothing():
        first, [second] = stream["scorer"], stream.start_ready("scorer")
        wait_for_work(second)
        wait_for_work(first)
        assert [s.workers for s in stream.status().stages if s.stage == "scorer"] == [2]
        first.ask_to_stop()
        assert first.exit_status() == 0
        stream.remove(first)


def test_a_broker_restart_loses_nothing_and_cannot_hold_up_sigterm(
    stream, losing_nothing, kafka_server
):
    [extra] = stream.start_ready("cleaner", shutdown_seconds=1)
    with losing_nothing():
        wait_for_work(stream["rater"])
        kafka_server.stop()
        try:
            extra.ask_to_stop()
            extra.exit_status()
            stream.remove(extra)
        finally:
            kafka_server.start()


def test_ratings_flow_while_mongodb_is_down(stream, losing_nothing, mongo_server):
    with losing_nothing():
        mongo_server.stop(grace=0)
        try:
            # Even a worker that starts now finds its model, on disk.
            stream["rater"].stop()
            stream["rater"].start()
            wait_for_work(stream["rater"])
            stream["archiver"].wait_for_log("paused")
            assert stream["archiver"].get("/healthz").status_code == 200
            assert stream["archiver"].get("/readyz").status_code == 503
        finally:
            mongo_server.start()


def test_a_rejected_produce_ends_the_worker_and_loses_nothing(stream, losing_nothing):
    with losing_nothing(), stream.rejecting(stream.topics.rated):
        assert stream["rater"].exit_status() == 1
        assert "MessageSizeTooLarge" in stream["rater"].wait_for_log("failed")["error"]


def test_a_worker_waits_for_a_model_whose_files_are_damaged(stream, losing_nothing, sample_model):
    cached = Path(stream.env["TOPICSTARS_MODEL_CACHE"], f"{sample_model.version}.model")
    with losing_nothing():
        stream["scorer"].stop()
        cached.write_bytes(cached.read_bytes()[:-100] + bytes(100))
        stream.database["model_files.chunks"].delete_many({})
        stream["scorer"].start()
        paused = stream["scorer"].wait_for_log("paused")
        assert paused["waiting_for"] == f"model {sample_model.version}"
        assert stream["scorer"].metric(HANDLED) == 0
        assert stream["scorer"].get("/healthz").status_code == 200
        stream.activate(sample_model)
    assert cached.read_bytes() == sample_model.to_bytes()


def test_the_old_model_serves_on_while_a_new_ones_file_is_missing(stream, losing_nothing, models):
    tagger, newer = stream["tagger"], models[1]
    announcement = {"version": newer.version, "activation": 2, "activated_at": "2026-01-01T00:00Z"}
    with losing_nothing():
        publish(stream.kafka, [(b"2", orjson.dumps(announcement))], stream.topics.models)
        tagger.wait_for_log("cannot load the model; trying again")
        wait_for_work(tagger)
        assert not tagger.metric("topicstars_model_info", version=newer.version)
        stream.activate(newer)
        wait_until(lambda: tagger.metric("topicstars_model_info", version=newer.version), "a swap")
    assert stream.database["reviews"].find_one({"model_version": newer.version})


def test_the_loss_check_catches_a_worker_that_acknowledges_early(stream, workload, models):
    """Comes last, as it leaves the shared stream short of reviews."""
    stream.remove(stream["rater"])
    with stream.rejecting(stream.topics.rated):
        careless = stream.start("rater", sabotaged(acknowledge_early))
        publish(stream.kafka, workload.more(100))
        assert careless.exit_status() == 1
    stream.drain()
    assert audit(stream, workload, models)["reviews lost"] > 0
