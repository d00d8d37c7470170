from tools.harness.clients import publish
from topicstars import stages
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars_services.kafka.messages import encode, pack


def test_a_backlog_of_unrated_reviews_does_not_keep_ratings_out_of_mongodb(
    deployment, sample_model
):
    topics, metadata = deployment.topics, {"padding": "x" * 4_000}
    review = parse_review({"review_id": "r", "text": "Lovely host."}, Arrival())
    [rated] = stages.run_all([review], sample_model)
    [cleaned] = stages.clean([review | {"metadata": metadata}])
    unrated = (
        encode(topics.cleaned, cleaned | {"review": cleaned["review"] | {"review_id": f"u{n}"}})
        for n in range(3_000)
    )
    publish(deployment.kafka, [(None, packed.value) for packed in pack(unrated, 1)], topics.cleaned)
    publish(deployment.kafka, [rated | {"review_id": f"r{n}"} for n in range(1_000)], topics.rated)
    deployment.start("archiver")
    deployment.drain(["archiver"])

    in_order = [d["rated"] for d in deployment.reviews().find({}, ["rated"]).sort("changed_at")]
    assert (len(in_order), sum(in_order)) == (4_000, 1_000)
    assert not any(in_order[-500:])
