from dataclasses import asdict, replace

from tests.web.events import TOPICS
from topicstars.topic import Topic, edit_topics
from topicstars_services.following.catalogues import yardsticks
from topicstars_services.versions.history import topic_changes


def test_changes_between_versions_are_named():
    before = [*TOPICS, Topic("pool", "Pool", words=("pool",))]
    edited = edit_topics(TOPICS, {"host": "Staff"}, {"cleanliness": "host"}, {"location"}, set())
    after = [replace(edited[0], words=("tram",)), *edited[1:], Topic("noise", "Noise")]

    assert [(c.topic, c.kind, c.detail) for c in topic_changes(before, after)] == [
        ("location", "hidden", None),
        ("location", "new_words", "tram"),
        ("cleanliness", "merged", "Staff"),
        ("host", "renamed", "Host"),
        ("noise", "added", None),
        ("pool", "removed", None),
    ]


def test_a_rename_keeps_the_yardstick_but_a_merge_an_effort_or_retraining_does_not():
    renamed = edit_topics(TOPICS, {"host": "Staff"}, {}, set(), set())
    merged = edit_topics(renamed, {}, {"cleanliness": "host"}, set(), set())
    versions = {
        name: {"_id": name, "origin": origin, "parent": parent, "topics": [*map(asdict, topics)]}
        | {"settings": {"effort": "fast" if name == "faster" else "balanced"}}
        for name, origin, parent, topics in [
            ("first", "trained", None, TOPICS),
            ("renamed", "edited", "first", renamed),
            ("merged", "edited", "renamed", merged),
            ("faster", "edited", "renamed", renamed),
            ("retrained", "trained", "first", TOPICS),
        ]
    }

    found = yardsticks(versions)

    assert found["first"] == found["renamed"]
    assert len(set(found.values())) == 4
