"""The trainer as a process."""

import signal
import sys
from pathlib import Path

import pytest

from tests.versions.helpers import EAGER, FAILURE, failing, raw
from tools.harness.clients import publish
from tools.harness.waiting import wait_until
from topicstars.training.fitting import MIN_REVIEWS
from topicstars_services.store.corpus import Corpus

KILLED_AT = (sys.executable, str(Path(__file__).with_name("killed_at.py")))


def test_two_trainers_wait_for_enough_text_and_a_lull_then_publish_one_version(
    site, sample_reviews
):
    site.save(sample_reviews[:20])
    trainers = [site.start("trainer", **EAGER) for _ in range(2)]
    for trainer in trainers:
        assert f"waiting for {MIN_REVIEWS} reviews" in trainer.wait_for_log("status")["message"]
        assert trainer.get("/healthz").is_success

    # No cleaner runs, so this review stays a backlog however quiet the store is.
    publish(site.kafka, raw(sample_reviews[:1]))
    site.save(sample_reviews)
    wait_until(lambda: site.call(lambda database: Corpus(database).is_quiet(2)), "a lull")
    site.wait_for_status("waiting for intake to settle")
    assert not site.versions()

    site.start("cleaner"), site.start("archiver")
    for trainer in trainers:
        wait_until(lambda t=trainer: t.logged("status")[-1]["state"] == "idle", "an idle trainer")
    [version] = site.versions()
    assert wait_until(lambda: site.status().model, "the announcement").version == version["_id"]
    assert sum(t.metric("topicstars_trainings_total", outcome="activated") for t in trainers) == 1
    for trainer in trainers:
        trainer.stop()
        assert trainer.logged("stopped")

    assert "Nothing is new" in site.run("models", "train").stdout
    assert site.versions() == [version]


def test_a_trainer_killed_before_announcing_is_made_good_by_the_next(site, sample_reviews):
    site.save(sample_reviews)
    # With this backlog intake never settles, so it is the deadline that starts the training.
    publish(site.kafka, raw(sample_reviews[:1]))
    program = (*KILLED_AT, "topicstars_services.versions.announcing.announce")
    killed = site.start("trainer", program, **EAGER, settle_deadline_seconds=0.5)
    assert killed.exit_status() == -signal.SIGKILL
    assert site.status().model is None

    site.start("trainer", **EAGER)
    site.wait_for_status("next training at")
    [version] = site.versions()
    announced = wait_until(lambda: site.status().model, "the announcement")
    assert (announced.version, announced.activation) == (version["_id"], 1)


@pytest.mark.parametrize(
    "step", ["gridfs.GridIn.close", "topicstars_services.store.registry.Registry.switch"]
)
def test_a_trainer_killed_while_storing_a_version_leaves_none_half_active(
    site, sample_model, sample_model_path, step
):
    settings = {"model": sample_model_path, "trainer_lease_seconds": 1}
    assert site.start("trainer", (*KILLED_AT, step), **settings).exit_status() == -signal.SIGKILL
    assert site.active() is None

    assert site.run("worker", "trainer", "--once", **settings).returncode == 0
    assert site.active_model().version == site.status().model.version == sample_model.version
    assert site.wait_for_status("TOPICSTARS_MODEL holds")["state"] == "held"


def test_sigterm_ends_a_training_at_once_and_frees_the_lease(site, sample_reviews):
    site.save(sample_reviews)
    trainer = site.start("trainer", settle_deadline_seconds=0)
    trainer.wait_for_log("training")
    trainer.stop()
    assert trainer.logged("stopped")
    assert not site.versions()
    assert site.database.state.find_one("trainer_lease") is None


def test_a_single_run_that_fails_says_why_and_exits_with_1(site, sample_reviews, tmp_path):
    site.save(sample_reviews)
    result = site.run("worker", "trainer", "--once", **EAGER, **failing(tmp_path))
    assert result.returncode == 1
    status = site.wait_for_status("training failed")
    assert status["state"] == "failed"
    assert FAILURE.search(status["message"])


def test_a_bad_model_setting_gets_one_line(site, tmp_path):
    (tmp_path / "bad.model").write_text("not a model")
    result = site.run("worker", "trainer", model=tmp_path / "bad.model")
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert "bad.model: not a topicstars model file" in line
