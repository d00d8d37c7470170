import asyncio
from dataclasses import replace

import bson
import orjson
import pytest

from tools.harness.clients import Subscriber, publish
from topicstars.errors import InvalidModel, InvalidTopics
from topicstars.model import Model
from topicstars.subtopic import Subtopic
from topicstars.training.fitting import provisional_model
from topicstars_services.store.lease import Lease
from topicstars_services.store.registry import UnknownVersion
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.choosing import apply_settings

SEEDS = {"room": ["room", "bed"], "host": ["host"], "price": ["price"], "noise": ["noise"]}
FIRST = provisional_model(SEEDS)
SECOND = FIRST.edited(rename={"room": "Bedroom"})


def announced(site):
    return site.status().model.version, site.status().model.activation


def test_edits_made_at_once_all_last_under_numbers_of_their_own(site):
    site.activate(FIRST)
    results = site.registry(
        lambda registry: asyncio.gather(*(registry.edit(rename={id_: id_ * 2}) for id_ in SEEDS))
    )
    assert sorted(active["activation"] for active in results) == [2, 3, 4, 5]
    assert site.active_model().names == {id_: id_ * 2 for id_ in SEEDS}


def test_topics_are_renamed_merged_hidden_and_restored(site):
    site.activate(FIRST)
    site.models("rename", "room", "[bold]Bed :smile:")
    site.models("merge", "noise", "price", "--into", "room")
    site.models("hide", "host")
    assert site.active_model().reported_as == {"room": "room", "noise": "room", "price": "room"}
    assert announced(site) == (site.active()["version"], 4)
    assert "[bold]Bed :smile:" in site.models("show")

    site.models("restore", "noise", "price", "host")
    assert site.active_model().reported_as == {id_: id_ for id_ in SEEDS}


def test_subtopics_are_edited_and_each_undo_and_rollback_is_in_the_history(site):
    subtopics = (Subtopic("s1", "Hard bed", "complaint"), Subtopic("s2", "Lumps", "complaint"))
    site.activate(first := replace(FIRST, subtopics=subtopics))
    site.models("merge", "s2", "--into", "s1")
    assert "as s1" in site.models("show")
    site.models("restore", "s2")
    site.models("rename", "s1", "Bad bed")
    site.models("activate", first.version)

    entries = orjson.loads(site.models("history", "--json"))

    assert [(e["origin"], e["active"], e["changes"][0]["kind"]) for e in entries[:-1]] == [
        ("restored", True, "renamed"),
        ("edited", False, "renamed"),
        ("restored", False, "separated"),
        ("edited", False, "merged"),
    ]
    assert "Hard bed renamed from Bad bed" in site.models("history")


def test_mistakes_are_named_and_change_nothing(site):
    with pytest.raises(UnknownVersion, match="no model is active yet"):
        site.models("hide", "room")
    site.activate(FIRST)
    with pytest.raises(InvalidTopics, match="no topic 'rom'"):
        site.models("hide", "rom")
    with pytest.raises(UnknownVersion, match="no model version 'abc'"):
        site.models("activate", "abc")
    assert [version["_id"] for version in site.versions()] == [FIRST.version]


def test_a_rollback_takes_a_higher_number_and_holds_until_lifted(site):
    site.activate(FIRST)
    site.activate(SECOND)
    assert "rollback holds" in site.models("activate", FIRST.version)
    assert announced(site) == (FIRST.version, 3)

    site.models("rename", "host", "Owner")
    assert "active, held" in site.models("list")
    site.models("lift")
    assert orjson.loads(site.models("list", "--json"))["active"]["hold"] is None


def test_activating_the_newest_version_ends_a_rollback(site):
    site.activate(FIRST)
    site.activate(SECOND)
    site.models("activate", FIRST.version)
    site.models("activate", SECOND.version)
    assert site.active()["hold"] is None


def test_a_damaged_file_is_not_activated_until_its_export_is_imported(site, tmp_path):
    site.activate(FIRST)
    site.models("export", "--out", tmp_path / "first.model")
    assert Model.load(tmp_path / "first.model").version == FIRST.version
    site.database["model_files.chunks"].delete_one({"n": 0})
    site.activate(SECOND)

    with pytest.raises(InvalidModel, match="models import"):
        site.models("activate", FIRST.version)
    assert site.active()["version"] == SECOND.version
    site.models("import", tmp_path / "first.model", "--activate")
    assert site.active_model().version == FIRST.version


def test_a_late_announcement_cannot_turn_workers_back_even_after_compaction(site):
    for model in (FIRST, SECOND, FIRST):
        site.activate(model)
    with Subscriber(site.kafka, site.topics.models) as topic:
        late = topic.read_all()[0]
        publish(site.kafka, [(topic.keys[0], orjson.dumps(late))], site.topics.models)
        compacted = dict(zip(topic.keys, topic.read_all(), strict=True))
    assert announced(site) == (FIRST.version, 3)
    assert max(event["activation"] for event in compacted.values()) == 3


def test_a_database_restored_from_a_backup_gets_its_version_served(site):
    site.activate(FIRST)
    backup = site.database.state.find_one("active")
    site.activate(SECOND)
    site.database.state.replace_one({"_id": "active"}, backup)

    site.registry(lambda registry: announce_active(registry, site.kafka))
    assert announced(site) == (FIRST.version, 3)


def test_the_model_setting_applies_when_it_changes_and_not_at_each_restart(site):
    def restart(model):
        site.registry(lambda registry: apply_settings(registry, model, None))
        return site.active()["version"], site.active()["hold"]

    assert restart(FIRST) == (FIRST.version, "setting")
    site.models("rename", "room", "Bedroom")
    assert restart(FIRST) == (SECOND.version, "setting")
    assert restart(None) == (SECOND.version, None)
    assert restart(FIRST) == (FIRST.version, "setting")


def test_a_new_effort_serves_at_once_and_keeps_edits_and_holds(site):
    def restart(effort):
        site.registry(lambda registry: apply_settings(registry, FIRST, None, effort))
        return site.active()["version"], site.active()["hold"]

    assert restart("fast") == (FIRST.with_effort("fast").version, "setting")
    site.models("rename", "room", "Bedroom")
    assert restart("full") == (SECOND.with_effort("full").version, "setting")
    assert "effort full" in site.models("show")
    assert [line.split()[5] for line in site.models("list").splitlines()[1:3]] == ["full", "fast"]

    site.models("activate", FIRST.version)
    assert restart("full") == restart(None) == (FIRST.version, "rollback")


def test_a_version_costs_the_database_kilobytes(site, sample_model):
    site.activate(sample_model)
    stored = [site.database[name].find() for name in site.database.list_collection_names()]
    assert sum(len(bson.encode(document)) for found in stored for document in found) < 20_000


def test_a_provisional_model_follows_the_topics_file_but_never_replaces_a_trained_one(
    site, sample_model
):
    def restart(seeds):
        site.registry(lambda registry: apply_settings(registry, None, seeds))
        return site.active_model()

    assert restart(SEEDS).version == FIRST.version
    site.models("rename", "room", "Bedroom")
    assert restart(SEEDS).version == SECOND.version
    assert list(restart({"food": ["food"]}).names) == ["food"]
    site.activate(sample_model)
    assert restart(SEEDS).version == sample_model.version


def test_a_lease_excludes_others_until_it_is_given_up_or_runs_out(site):
    async def contend(database):
        first, second, killed = Lease(database, 60), Lease(database, 60), Lease(database, 0.2)
        async with first.held():
            assert not await second.renew()
        assert await killed.renew()
        async with asyncio.timeout(60), second.held():
            assert not await killed.renew()

    site.call(contend)
