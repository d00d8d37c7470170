"""What to train: the settings, with the active version's choices wherever they are silent.

So `topicstars models train` in any shell, or a restart without `--topics`, keeps the given topics.
"""

from dataclasses import dataclass, replace
from hashlib import sha256

import orjson

from topicstars.options import Seeds, TrainingOptions
from topicstars_services.store.versions import Version, effort_of
from topicstars_services.versions.settings import TrainerSettings


@dataclass(frozen=True)
class Recipe:
    seeds: Seeds | None
    options: TrainingOptions

    @property
    def digest(self) -> str:
        """Covers the choices that make a different kind of model, not just a newer one."""
        discovers = bool(self.seeds) and self.options.discover
        choices: list[object] = [self.options.method, self.seeds, discovers]
        # The default is left out, so that the runs recorded before there were efforts still match.
        if self.options.method != "paper" and self.options.effort != TrainingOptions().effort:
            choices.append(self.options.effort)
        return sha256(orjson.dumps(choices, option=orjson.OPT_SORT_KEYS)).hexdigest()


def recipe_of(version: Version | None) -> Recipe:
    if version is None:
        return Recipe(None, TrainingOptions())
    seeds = {topic["id"]: topic["seeds"] for topic in version["topics"] if topic["seeds"]}
    discover = 0 < len(seeds) < len(version["topics"])
    effort = effort_of(version) or TrainingOptions().effort
    return Recipe(
        seeds or None, TrainingOptions(method=version["method"], effort=effort, discover=discover)
    )


def choose_recipe(settings: TrainerSettings, seeds: Seeds | None, active: Version | None) -> Recipe:
    current = recipe_of(active)
    return Recipe(seeds or current.seeds, replace(current.options, **settings.training))
