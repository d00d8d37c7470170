from tools.harness.clients import Subscriber, publish
from tools.harness.waiting import wait_until
from tools.harness.workers import STAGES


def test_with_no_model_reviews_are_stored_erasures_pass_and_nothing_is_lost(
    deployment, sample_model
):
    deployment.start_ready(*STAGES, stall_seconds=5)
    tagger, stored = deployment["tagger"], deployment.database["reviews"]
    reviews = [{"review_id": f"r{n}", "text": "A lovely, clean room."} for n in range(200)]
    with Subscriber(deployment.kafka) as rated:
        publish(deployment.kafka, reviews)
        assert tagger.wait_for_log("paused")["waiting_for"] == "a first model"
        publish(deployment.kafka, [(b"r0", None)])
        assert rated.wait_for("r0")["status"] == "deleted"
        deployment.drain(["cleaner", "archiver"])
        assert (stored.count_documents({}), stored.find_one("r0")["text"]) == (200, "")

        # A rebalance during the pause, when no partition has a commit yet, must skip nothing.
        [second] = deployment.start_ready("tagger")
        second.wait_for_log("paused")
        wait_until(lambda: tagger.metric("topicstars_lag_messages"), "the lag to show")
        assert [tagger.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 200]
        assert tagger.metric("topicstars_commit_stall_seconds") == 0
        assert "model: none yet" in deployment.run("status").stdout

        deployment.activate(sample_model)
        events = rated.wait_for_all(review["review_id"] for review in reviews)
    assert events.pop("r0")["status"] == "deleted"
    assert {event["model_version"] for event in events.values()} == {sample_model.version}
