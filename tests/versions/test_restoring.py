from dataclasses import replace

from topicstars.subtopic import Subtopic
from topicstars.training.fitting import provisional_model
from topicstars_services.versions.restoring import lacking_restored

FIRST = replace(
    provisional_model({"room": ["room"], "host": ["host"], "price": ["price"]}),
    subtopics=(Subtopic("s1", "Hard bed", "complaint", "room"),),
)


def test_only_ratings_that_lack_a_restored_topic_need_rating_again(site):
    versions = {
        "first": FIRST,
        "renamed": FIRST.edited(rename={"room": "Flat"}),
        "merged": FIRST.edited(merge={"price": "room"}),
        "hidden": FIRST.edited(hide=["s1"]),
        "retrained": provisional_model({"room": ["room"], "pool": ["pool"]}),
        "late rename": FIRST.edited(rename={"host": "Owner"}),
    }
    for name, model in versions.items():
        origin, parent = ("trained", None) if name in ("first", "retrained") else ("edited", FIRST)
        site.registry(lambda r: r.add(model, origin, parent=parent and parent.version))  # noqa: B023

    def lacking(active):
        names = {model.version: name for name, model in versions.items()}
        found = site.registry(lambda r: lacking_restored(r, versions[active].version, [*names]))
        return [names[version] for version in found]

    assert lacking("first") == lacking("late rename") == ["merged", "hidden", "retrained"]
    assert lacking("merged") == ["hidden", "retrained"]
    assert lacking("retrained") == []
