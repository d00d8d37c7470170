"""What `topicstars models list`, `show`, `history` and `accuracy` print."""

from collections.abc import Mapping, Sequence
from typing import Final

import click
from pydantic_core import to_json
from rich.console import Console
from rich.table import Column, Table

from topicstars.seeds import unwanted_seeds
from topicstars.topic import reported_ids
from topicstars_services.cli.database import connected
from topicstars_services.store.connection import Database
from topicstars_services.store.registry import HOLDS, Active, Registry
from topicstars_services.store.runs import Runs
from topicstars_services.store.versions import (
    Version,
    editable_in,
    effort_of,
    subtopics_of,
    topics_of,
)
from topicstars_services.versions.accuracy import USUAL_VERSIONS, Examiner
from topicstars_services.versions.history import read_history

_RUNS_TO_CHECK: Final = 5
_WORDS_TO_SHOW: Final = 8
_CHANGES_TO_SHOW: Final = 8
_NO_VERSIONS: Final = "No versions yet. `topicstars status` says what is awaited."
_UNMEASURED: Final = "Nothing to measure by yet: check some reviews on the dashboard's Check page."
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
    _print(table if versions else _NO_VERSIONS)
    if active and active["hold"]:
        click.echo(f"Note: {HOLDS[active['hold']]}.")
    for run in runs:
        if run["outcome"] == "failed":
            click.echo(f"Training failed at {run['started_at']:%Y-%m-%d %H:%M}: {run['detail']}")


@connected
async def print_version(database: Database, name: str | None, as_json: bool) -> None:
    registry = Registry(database)
    version, active = await registry.describe(name), await registry.active()
    found = (await Examiner(database).measure([version["_id"]]))[0].accuracy
    if as_json:
        click.echo(to_json(_as_json(version, active) | {"accuracy": found}))
        return
    facts = {
        "version": version["_id"],
        "state": _state(version, active),
        "created": f"{version['created_at']:%Y-%m-%d %H:%M} UTC",
        "origin": version["origin"] + (f", after {version['parent']}" if version["parent"] else ""),
        "method": version["method"],
        "trained on": f"{version['training_size']:,} reviews",
        "quality": ", ".join(f"{key} {value:.3f}" for key, value in version["quality"].items()),
        "accuracy": found and found.f1 and f"F1 {found.f1} on {found.reviews:,} checked reviews",
        "settings": ", ".join(f"{key} {value}" for key, value in version["settings"].items()),
    }
    click.echo("".join(f"{label:<12}{fact}\n" for label, fact in facts.items() if fact))
    table = _table("topic", "name", "rated", "words")
    shown = reported_ids(editable_in(version))
    for topic in topics_of(version):
        words = ", ".join(topic.words[:_WORDS_TO_SHOW])
        if unwanted := unwanted_seeds(topic.seeds):
            words += f" (not {', '.join(unwanted)})"
        table.add_row(topic.id, topic.name, _rated(topic.id, shown), words)
    _print(table)
    if subtopics := subtopics_of(version):
        table = _table("subtopic", "name", "rated", "kind", "topic")
        for each in subtopics:
            table.add_row(each.id, each.name, _rated(each.id, shown), each.kind, each.topic)
        click.echo()
        _print(table)


@connected
async def print_history(database: Database, as_json: bool) -> None:
    entries = await read_history(Registry(database))
    if as_json:
        click.echo(to_json(entries))
        return
    table = _table("version", "when (UTC)", "origin", "what changed")
    for entry in entries:
        changes = [f"{change.name} {change.wording}" for change in entry.changes]
        if more := changes[_CHANGES_TO_SHOW:]:
            changes[_CHANGES_TO_SHOW:] = [f"and {len(more):,} more"]
        origin = entry.origin + (", active" if entry.active else "")
        table.add_row(entry.version, f"{entry.created_at:%F %R}", origin, "\n".join(changes))
    _print(table if entries else _NO_VERSIONS)


def _rated(topic: str, shown: Mapping[str, str]) -> str:
    return "no" if topic not in shown else "yes" if shown[topic] == topic else f"as {shown[topic]}"


@connected
async def print_accuracy(database: Database, names: Sequence[str], as_json: bool) -> None:
    examiner = Examiner(database)
    measured = await (examiner.measure(names) if names else examiner.latest(USUAL_VERSIONS))
    if as_json:
        click.echo(to_json(measured))
        return
    table = _table("version", "state", "reviews", "F1", "precision", "recall")
    for entry in measured:
        state = "active" if entry.active else ""
        if found := entry.accuracy:
            shares = (str(share or "") for share in (found.f1, found.precision, found.recall))
            table.add_row(entry.version, state, f"{found.reviews:,}", *shares)
        else:
            table.add_row(entry.version, state, "", entry.fault)
    is_unmeasured = all(entry.accuracy and not entry.accuracy.reviews for entry in measured)
    _print(_UNMEASURED if is_unmeasured else table)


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
