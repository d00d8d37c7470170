"""What `topicstars models list` and `show` print."""

from typing import Final

import click
from pydantic_core import to_json
from rich.console import Console
from rich.table import Column, Table

from topicstars.seeds import unwanted_seeds
from topicstars.topic import Topic
from topicstars_services.cli.database import connected
from topicstars_services.store.connection import Database
from topicstars_services.store.registry import HOLDS, Active, Registry, Version, effort_of
from topicstars_services.store.runs import Runs

_RUNS_TO_CHECK: Final = 5
_WORDS_TO_SHOW: Final = 8
# Wide enough that nothing wraps when the output goes to a file or another program.
_PIPED_WIDTH: Final = 400


@connected
async def print_versions(database: Database, as_json: bool) -> None:
    registry = Registry(database)
    versions, active = await registry.versions(), await registry.active()
    runs = await Runs(database).recent(_RUNS_TO_CHECK)
    if as_json:
        listed = [_as_json(version, active) for version in versions]
        click.echo(to_json({"active": active, "versions": listed, "runs": runs}))
        return
    table = _table(
        "version", "created (UTC)", "origin", "method", "effort", "reviews", "topics", "state"
    )
    for version in versions:
        table.add_row(
            version["_id"],
            f"{version['created_at']:%Y-%m-%d %H:%M}",
            version["origin"],
            version["method"],
            effort_of(version) or "",
            f"{version['training_size']:,}",
            str(len(version["topics"])),
            _state(version, active),
        )
    _print(table if versions else "No versions yet. `topicstars status` says what is awaited.")
    if active and active["hold"]:
        click.echo(f"Note: {HOLDS[active['hold']]}.")
    for run in runs:
        if run["outcome"] == "failed":
            click.echo(f"Training failed at {run['started_at']:%Y-%m-%d %H:%M}: {run['detail']}")


@connected
async def print_version(database: Database, name: str | None, as_json: bool) -> None:
    registry = Registry(database)
    version, active = await registry.describe(name), await registry.active()
    if as_json:
        click.echo(to_json(_as_json(version, active)))
        return
    facts = {
        "version": version["_id"],
        "state": _state(version, active),
        "created": f"{version['created_at']:%Y-%m-%d %H:%M} UTC",
        "origin": version["origin"] + (f", after {version['parent']}" if version["parent"] else ""),
        "method": version["method"],
        "trained on": f"{version['training_size']:,} reviews",
        "quality": ", ".join(f"{key} {value:.3f}" for key, value in version["quality"].items()),
        "settings": ", ".join(f"{key} {value}" for key, value in version["settings"].items()),
    }
    click.echo("".join(f"{label:<12}{fact}\n" for label, fact in facts.items() if fact))
    table = _table("topic", "name", "rated", "words")
    for topic in map(Topic.from_json, version["topics"]):
        rated = "no" if topic.hidden else f"as {topic.merged_into}" if topic.merged_into else "yes"
        words = ", ".join(topic.words[:_WORDS_TO_SHOW])
        if unwanted := unwanted_seeds(topic.seeds):
            words += f" (not {', '.join(unwanted)})"
        table.add_row(topic.id, topic.name, rated, words)
    _print(table)


def _state(version: Version, active: Active | None) -> str:
    if active and active["version"] == version["_id"]:
        return "active, held" if active["hold"] else "active"
    if version["activated_at"]:
        return "replaced"
    return f"not activated: {version['note']}" if version["note"] else "not activated"


def _as_json(version: Version, active: Active | None) -> dict[str, object]:
    fields = {key: value for key, value in version.items() if key not in ("_id", "format")}
    is_active = active is not None and active["version"] == version["_id"]
    return {"version": version["_id"], "active": is_active, **fields}


def _table(key: str, *headers: str) -> Table:
    return Table(Column(key, no_wrap=True), *headers, box=None, pad_edge=False)


def _print(content: Table | str) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    console.print(content)
