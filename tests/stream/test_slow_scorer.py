"""The large network is slow, so a scorer with a backlog must still commit often."""

from tools.harness.clients import publish
from tools.harness.waiting import wait_until


def test_a_scorer_takes_a_backlog_in_small_batches(deployment, sample_model):
    deployment.activate(sample_model.with_effort("full"))
    text = "Lovely host. Dirty room. Good price. Far away."
    publish(deployment.kafka, [{"review_id": n, "text": text} for n in range(1_500)])
    deployment.start_ready("cleaner", "tagger")
    deployment.drain(["cleaner", "tagger"])
    [scorer] = deployment.start_ready("scorer")
    wait_until(lambda: scorer.metric("topicstars_batch_seconds_count") >= 3, "three batches")
    batches = scorer.metric("topicstars_batch_seconds_count")
    assert scorer.metric("topicstars_reviews_total") < 150 * (batches + 1) < 1_500
