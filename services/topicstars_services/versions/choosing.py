"""The versions that users choose to serve: by a setting, or by naming one."""

from dataclasses import replace

from topicstars.method import Effort
from topicstars.model import Model
from topicstars.options import Seeds
from topicstars.topic import carry_edits
from topicstars.training.fitting import provisional_model
from topicstars_services.store.registry import Active, Registry
from topicstars_services.store.versions import Version, subtopics_of, topics_of


async def apply_settings(
    registry: Registry, model: Model | None, seeds: Seeds | None, effort: Effort | None = None
) -> None:
    """Serves TOPICSTARS_MODEL, or a provisional model of TOPICSTARS_TOPICS until one is trained.

    A new effort needs no training. Only a change of setting has an effect, so a restart undoes no
    rename or rollback.
    """
    # The file's own id, as a release that upgrades the model has not changed the setting.
    named = model.stored_as if model else None
    noted_model, noted_effort = await registry.noted_settings()
    if model:
        await registry.add(model, "imported")
    if named != noted_model:
        await (registry.activate(model.version, "setting") if model else registry.lift("setting"))
    await registry.upgrade_active()
    if seeds:
        await serve_provisional(registry, seeds, effort)
    is_news = effort != noted_effort or (model and named != noted_model)
    if effort and is_news and await registry.active():
        await registry.edit(effort=effort)
    await registry.note_settings(named, effort)


async def choose(registry: Registry, version: str) -> Active:
    """Activates a version. If a newer one has served, this is a rollback, and it is held."""
    named, active = await registry.describe(version), await registry.upgrade_active()
    wanted = await registry.describe(await registry.upgraded(version))
    if active and active["version"] == wanted["_id"]:
        return active
    has_served = named["activated_at"] or wanted["activated_at"]
    if active and named["origin"] == "trained" and not has_served:
        wanted = await _with_later_edits(registry, wanted, active)
    is_rollback = any(
        other["activated_at"] and other["created_at"] > wanted["created_at"]
        for other in await registry.versions()
    )
    return await registry.activate(wanted["_id"], "rollback" if is_rollback else None)


async def serve_provisional(registry: Registry, seeds: Seeds, effort: Effort | None) -> bool:
    """Serves a model of seed words alone. False if a trained or held one is in the way."""
    active = await registry.active()
    if active and (
        active["hold"] or active["version"] not in await registry.provisional_versions()
    ):
        return False
    model = provisional_model(seeds)
    model = model.with_effort(effort) if effort else model
    if not active or _seeds(await registry.load(active["version"])) != _seeds(model):
        await registry.add(model, "provisional")
        await registry.switch(active, model.version, None)
    return True


async def _with_later_edits(registry: Registry, waiting: Version, active: Active) -> Version:
    """A version that waited for approval lacks the renames and merges made since it was trained."""
    model, serving = await registry.load(waiting["_id"]), await registry.describe(active["version"])
    edited = replace(
        model,
        topics=carry_edits(model.topics, topics_of(serving)),
        subtopics=carry_edits(model.subtopics, subtopics_of(serving)),
    )
    if (edited.topics, edited.subtopics) == (model.topics, model.subtopics):
        return waiting
    await registry.add(edited, "edited", parent=model.version)
    return await registry.describe(edited.version)


def _seeds(model: Model) -> dict[str, tuple[str, ...]]:
    return {topic.id: topic.seeds for topic in model.topics}
