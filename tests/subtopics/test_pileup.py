"""Training that starts because complaints which fit no subtopic pile up."""

import time
from itertools import count

import pytest

from tests.subtopics.reviews import REVIEWS, VAGUE, found_in, saying, unseen, written
from tests.versions.helpers import EAGER, Site
from tools.harness.clients import Subscriber, publish
from tools.harness.site import store
from tools.harness.workers import STAGES
from topicstars import rate, stages
from topicstars.events import DEFAULT_PROJECT
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars_services.store.runs import Runs
from topicstars_services.versions.pileup import Pileup
from topicstars_services.versions.schedule import Schedule
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.training import Training
from topicstars_services.versions.turns import Turns

NO_TIMER = {"retrain_hours": 10**7}
_OFFSETS = count()


@pytest.fixture
def site(deployment_env, tmp_path, model):
    """Has the reviews stored, and their model active."""
    with Site(deployment_env, tmp_path) as site:
        arrive(site, REVIEWS, model)
        site.activate(model)
        yield site


def arrive(site, reviews, model, days_ago=0):
    """Stores the reviews as the stream would."""
    now = round((time.time() - days_ago * 86_400) * 1000)
    parsed = [parse_review(review, Arrival(now, 0, next(_OFFSETS))) for review in reviews]
    store(site, stages.run_all(parsed, model))


def look(site, **settings):
    """Lets a trainer that has just started do what is due, and gives all runs so far."""
    settings = TrainerSettings(**NO_TIMER, settle_deadline_seconds=0, **settings)

    async def work(database):
        training = Training(database, settings, None, lambda step: None)
        async with training.lease.held():
            await Schedule(database, settings, site.kafka, training, Turns()).train_if_due()
        return await Runs(database).recent(10)

    return site.within(DEFAULT_PROJECT, work)


def test_a_new_complaint_starts_training_and_its_stored_reviews_get_the_subtopic(site, model):
    # As in a store too large to be rated again whole.
    trainer = site.start("trainer", **EAGER, **NO_TIMER, auto_rerate_limit=0)
    site.start_ready(*STAGES)
    site.wait_for_status("next training at")
    known, new = saying("ads", 12, "more ads"), saying("battery", 12)

    with Subscriber(site.kafka) as rated:
        publish(site.kafka, known + new)
        first = [rated.wait_for(review["review_id"]) for review in known + new]
        assert [e["subtopics"] for e in first] == [e["subtopics"] for e in rate(known + new, model)]
        again = [rated.wait_for(r["review_id"], lambda e: e["subtopics"]) for r in new]

    trained = site.active_model()
    [battery] = found_in(unseen("battery"), trained)
    assert {each["id"] for event in again for each in event["subtopics"]} == {battery}
    site.wait_for_ratings(len(new), **{"subtopics.id": battery})
    assert site.reviews().find_one("pleased-0")["model_version"] == model.version
    assert trainer.logged("a new complaint has piled up")
    assert len(look(site)) == 1


def test_vague_known_hidden_and_few_complaints_start_no_training(site, model, ids):
    site.activate(hiding := model.edited(hide=[ids["login"]]))
    arrive(site, written("grumble", VAGUE, 80), hiding)
    assert look(site) == []

    more = saying("ads", 15, "a") + saying("login", 15, "b") + saying("battery", 9)
    arrive(site, more, hiding)
    assert look(site) == []
    assert len(look(site, retrain_complaints=9)) == 1


def test_old_reviews_that_are_rated_again_are_no_news(site, model):
    arrive(site, saying("battery", 15), model, days_ago=1)
    assert look(site) == []


def test_the_review_that_completes_a_pile_is_noticed_among_many_vague_ones(site, model):
    *nine, tenth = saying("battery", 10)
    arrive(site, written("grumble", VAGUE, 100) + nine, model)

    async def work(database):
        plan = await Training(database, TrainerSettings(), None, lambda step: None).plan()
        pileup = Pileup(database, 10)
        assert not await pileup.calls_for_training(plan)
        arrive(site, [tenth], model)
        pileup._next_look = 0
        return await pileup.calls_for_training(plan)

    assert site.call(work)


def test_a_version_that_awaits_activation_is_not_trained_again_and_again(site, model):
    arrive(site, saying("battery", 12), model)
    assert [run["outcome"] for run in look(site, auto_activate=False)] == ["stored"]

    arrive(site, saying("battery", 12, "later"), model)
    assert len(look(site, auto_activate=False)) == 1


def test_complaints_that_the_sample_misses_add_up_from_one_training_to_the_next(site, model):
    reviews = saying("battery", 12)

    for first in range(0, len(reviews), 3):
        arrive(site, reviews[first : first + 3], model)
        site.reviews().update_many({"text": {"$regex": "battery"}}, {"$set": {"held_back": True}})
        site.models("train", "--force")

    assert found_in(unseen("battery"), site.active_model())
    assert "pile" not in site.models("list", "--json")
