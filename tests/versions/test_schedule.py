from datetime import UTC, datetime, timedelta

from topicstars_services.versions.recipe import choose_recipe
from topicstars_services.versions.schedule import next_training
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.training import Plan

DAY = timedelta(days=1)
NOW = datetime(2026, 5, 2, 2, 59, tzinfo=UTC)
SEEDS = {"room": ["room"]}
VERSION = {
    "method": "paper",
    "created_at": NOW - 3 * DAY,
    "training_size": 400,
    "settings": {},
    "topics": [{"id": "room", "seeds": ["room"]}, {"id": "pool", "seeds": []}],
}


def plan(version=VERSION, checked_at=None, seeds=None, **settings):
    recipe = choose_recipe(TrainerSettings(**settings), seeds, version)
    made = choose_recipe(TrainerSettings(), None, version).digest
    last = checked_at and {"checked_at": checked_at, "corpus_size": 1000, "recipe": made}
    return Plan(NOW, 1500, None, version, last, recipe)


def test_the_first_training_is_due_at_once():
    assert next_training(plan(version=None), DAY) == (NOW, 0)


def test_a_nightly_job_that_starts_a_little_early_still_trains():
    yesterday = NOW - DAY + timedelta(minutes=1)
    assert next_training(plan(checked_at=yesterday), DAY) == (NOW.replace(hour=0, minute=0), 2000)


def test_an_imported_model_counts_as_the_last_training():
    assert next_training(plan(), DAY) == (datetime(2026, 4, 30, tzinfo=UTC), 800)


def test_silent_settings_keep_the_active_versions_choices():
    recipe = plan().recipe
    assert (recipe.seeds, recipe.options.method, recipe.options.discover) == (SEEDS, "paper", True)


def test_other_topics_or_another_method_are_due_at_once():
    assert next_training(plan(checked_at=NOW, seeds=SEEDS), DAY)[0] > NOW
    assert next_training(plan(checked_at=NOW, seeds={"bed": ["bed"]}), DAY) == (NOW, 0)
    assert next_training(plan(checked_at=NOW, method="default"), DAY) == (NOW, 0)
    assert next_training(plan(checked_at=NOW, discover=False), DAY) == (NOW, 0)


def test_another_effort_is_due_at_once_unless_the_method_has_none():
    version = VERSION | {"method": "default", "settings": {"effort": "fast"}}
    assert next_training(plan(version, NOW), DAY)[0] > NOW
    assert next_training(plan(version, NOW, effort="balanced"), DAY) == (NOW, 0)
    assert next_training(plan(checked_at=NOW, effort="full"), DAY)[0] > NOW
