import json
from dataclasses import replace

import pytest

from tests.conftest import SAMPLE_TOPICS
from tests.versions.helpers import FAILURE, about_the_pool, failing, review
from topicstars import stages
from topicstars.corrections import stars_of
from topicstars.training.fitting import provisional_model
from topicstars_services.store.corrections import Corrections
from topicstars_services.store.registry import Registry
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.versions.choosing import apply_settings
from topicstars_services.versions.schedule import Schedule
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.training import Superseded, Training
from topicstars_services.versions.turns import Turns


def training(database, **settings):
    return Training(database, TrainerSettings(**settings), None, lambda _step: None)


def train(site, **settings):
    async def work(database):
        trainer = training(database, **settings)
        async with trainer.lease.held():
            return await trainer.run(await trainer.plan())

    return site.call(work)


def offer(site, candidate, meanwhile=None, **settings):
    """Ends a run as if training had given `candidate`."""
    previous = site.active_model()

    async def work(database):
        trainer = training(database, **settings)
        async with trainer.lease.held():
            plan = await trainer.plan()
            if meanwhile:
                await meanwhile(Registry(database))
            return await trainer.offer(plan, candidate, previous)

    return site.call(work)


@pytest.fixture
def as_good(sample_model):
    return replace(sample_model, training_size=sample_model.training_size + 1)


def test_a_new_subject_gets_a_new_id_while_ids_renames_and_merges_last(site, sample_reviews):
    site.save(sample_reviews)
    assert train(site)["outcome"] == "activated"
    assert train(site) is None
    site.save([review(r["review_id"], r["text"], offset=10_000) for r in sample_reviews])
    assert train(site) is None

    old_ids = list(site.active_model().names)
    renamed, merged, hidden = old_ids[:3]
    site.models("rename", renamed, "My name")
    site.models("merge", merged, "--into", renamed)
    site.models("hide", hidden)
    site.save(about_the_pool(150))
    run = train(site)

    model = site.active_model()
    assert (run["outcome"], run["version"]) == ("activated", model.version), run["detail"]
    [rated] = stages.run_all([review("new", "The pool was wonderful.")], model)
    assert {rating["topic"] for rating in rated["ratings"]} - set(old_ids)
    assert model.names[renamed] == "My name"
    assert model.reported_as[merged] == renamed
    assert hidden in model.names.keys() - model.reported_as.keys()


def test_what_a_topic_is_not_and_the_effort_last_through_retraining(site, sample_reviews):
    seeds = {"room": ["room", "bed", "-bathroom"]}
    site.save(sample_reviews)
    site.registry(lambda registry: apply_settings(registry, None, seeds, "fast"))
    assert train(site)["outcome"] == "activated"

    model = site.active_model()
    assert model.training_size
    assert (model.topics[0].seeds, model.settings["effort"]) == (tuple(seeds["room"]), "fast")
    shown = site.models("show")
    assert "(not bathroom)" in shown
    assert "-bathroom" not in shown


def test_a_broken_version_is_recorded_and_not_activated(trained_site, sample_model):
    broken = replace(sample_model, data={**sample_model.data, "judged_from": 2})

    assert offer(trained_site, broken).outcome == "refused"
    assert trained_site.active()["version"] == sample_model.version
    [line] = [line for line in trained_site.models("list").splitlines() if broken.version in line]
    assert "not activated: worse: coherence" in line


def test_a_version_as_good_is_activated(trained_site, as_good):
    assert offer(trained_site, as_good).outcome == "activated"
    assert trained_site.active()["version"] == as_good.version


def test_a_failed_run_is_recorded_and_leaves_the_active_version(
    trained_site, sample_model, tmp_path
):
    assert train(trained_site, **failing(tmp_path))["outcome"] == "failed"
    assert trained_site.active()["version"] == sample_model.version
    assert FAILURE.search(trained_site.models("list").partition("Training failed at")[2])


def test_a_rollback_holds_against_new_versions_until_lifted(trained_site, sample_model, as_good):
    trained_site.models("rename", "room", "Bedroom")
    trained_site.models("activate", sample_model.version)
    assert offer(trained_site, as_good).outcome == "stored"
    assert trained_site.active()["version"] == sample_model.version

    trained_site.models("lift")
    assert offer(trained_site, as_good).outcome == "activated"


def test_a_version_that_awaits_approval_takes_up_later_edits(trained_site, sample_model, as_good):
    assert offer(trained_site, as_good, auto_activate=False).outcome == "stored"
    assert trained_site.active()["version"] == sample_model.version

    trained_site.models("rename", "room", "Bedroom")
    trained_site.models("merge", "value", "--into", "host")
    trained_site.models("hide", "location")
    trained_site.models("activate", as_good.version)
    edited = as_good.edited(rename={"room": "Bedroom"}, merge={"value": "host"}, hide=["location"])
    assert trained_site.active()["version"] == edited.version
    assert trained_site.active()["hold"] is None


def test_a_rename_during_training_is_not_overwritten(trained_site, as_good):
    with pytest.raises(Superseded):
        offer(trained_site, as_good, lambda registry: registry.edit(rename={"room": "Bedroom"}))
    assert trained_site.active_model().names["room"] == "Bedroom"


def correct(site, reviews, ratings, **how):
    async def work(database):
        for each in reviews:
            await Corrections(database).correct(each["review_id"], ratings, **how)

    site.call(work)


def test_the_gate_refuses_a_version_that_checked_reviews_show_to_be_worse(trained_site, as_good):
    site, model = trained_site, as_good
    reviews = [review(f"drawn{n}", "The host was rude.") for n in range(8)]
    site.call(lambda database: ReviewStore(database).save(stages.run_all(reviews, model)))
    correct(site, reviews, {"host": 1}, confirm=True, random=True)
    muddled = provisional_model(SAMPLE_TOPICS | {"host": ["pool"], "value": ["host", "rude"]})

    refused = offer(site, muddled, coherence_tolerance=2, tagged_tolerance=1)
    assert refused.outcome == "refused"
    assert "against 100% for the active version, on 8 checked reviews" in refused.detail
    assert offer(site, as_good).outcome == "activated"
    assert "100% (95% interval 6" in site.models("show")
    listed = {e["version"]: e["accuracy"] for e in json.loads(site.models("accuracy", "--json"))}
    assert listed[muddled.version]["f1"]["value"] < listed[as_good.version]["f1"]["value"] == 1


def test_enough_corrections_start_a_training_that_learns_from_them(site, sample_reviews):
    def look():
        async def work(database):
            settings = TrainerSettings(retrain_corrections=20, settle_deadline_seconds=0)
            trainer = Training(database, settings, None, lambda _step: None)
            async with trainer.lease.held():
                await Schedule(database, settings, site.kafka, trainer, Turns()).train_if_due()

        site.call(work)
        return site.active_model()

    foods = ["breakfast", "morning coffee", "breakfast buffet", "bread at breakfast"]
    reviews = [review(f"b{n}", f"The {foods[n % 4]} on day {n} was delicious.") for n in range(24)]
    site.save([*reviews, *sample_reviews[:130]])
    site.activate(provisional_model(SAMPLE_TOPICS))
    before, verdict = look(), dict.fromkeys(SAMPLE_TOPICS) | {"host": 5}
    correct(site, reviews[:19], verdict, confirm=True)
    correct(site, reviews[19:22], verdict, confirm=True, random=True)
    assert look().version == before.version

    correct(site, reviews[22:23], {"host": 5})
    found = [stars_of(*stages.run_all(reviews[23:], model)) for model in (before, look())]
    assert ["host" in stars for stars in found] == [False, True]
