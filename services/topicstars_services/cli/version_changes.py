"""What the `topicstars models` commands that change something do, and say."""

import asyncio
import signal
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from topicstars.errors import TooFewReviews
from topicstars.model import Model
from topicstars.seeds import load_seeds
from topicstars.training.fitting import MIN_REVIEWS
from topicstars_services.cli.database import connected
from topicstars_services.kafka.clients import KafkaUnavailable
from topicstars_services.monitoring.logs import configure_logs
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.outdated import Outdated, select
from topicstars_services.store.registry import HOLDS, Registry
from topicstars_services.store.runs import Run
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.choosing import choose, serve_provisional
from topicstars_services.versions.rerating import open_rerater
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.training import Superseded, Training

_console = Console(stderr=True, markup=False, highlight=False)


@connected
async def train(database: Database, force: bool, topics: Path | None) -> None:
    settings = TrainerSettings().for_project(database.project)
    seeds = load_seeds(topics) if topics else settings.read_topics()
    training = Training(database, settings, seeds, _console.print)
    if (usable := await Corpus(database).count_trainable(up_to=MIN_REVIEWS)) < MIN_REVIEWS:
        effort = settings.training.get("effort")
        if topics and seeds and await serve_provisional(Registry(database), seeds, effort):
            click.echo(f"Until {MIN_REVIEWS:,} reviews are stored, the seed words alone serve.")
            await _announce(database)
            return
        raise TooFewReviews(f"training needs {MIN_REVIEWS:,} stored reviews, and has {usable:,}")
    configure_logs("models", "error")
    # Python's own handler would wait for the training thread. A run is safe to kill.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if not await training.lease.renew():
        _console.print("Waiting for another trainer to finish.")
    if (run := await _run_to_the_end(training, force)) is None:
        click.echo("Nothing is new since the last training. Use --force to train anyway.")
    elif run["outcome"] == "failed":
        raise click.ClickException(f"training failed: {run['detail']}")
    elif run["outcome"] == "activated":
        click.echo(f"Trained version {run['version']}: {run['detail']}.")
        await _announce(database)
    else:
        click.echo(f"Trained version {run['version']}, and did not activate it: {run['detail']}.")


@connected
async def activate(database: Database, version: str) -> None:
    registry = Registry(database)
    active = await choose(registry, version)
    if (upgraded := await registry.upgraded(version)) != version:
        click.echo(f"Version {version} comes from an earlier release, and opens as {upgraded}.")
    if active["version"] != upgraded:
        click.echo(f"Applied the topic edits made since {version} was trained.")
    await _announce(database)


@connected
async def lift(database: Database) -> None:
    registry = Registry(database)
    active = await registry.require_active()
    if hold := active["hold"]:
        await registry.lift(hold)
        click.echo(f"Lifted. Version {active['version']} serves until the next one is activated.")
    else:
        click.echo("Nothing holds the active version.")


@connected
async def edit(
    database: Database,
    *,
    rename: Mapping[str, str] | None = None,
    merge: Mapping[str, str | None] | None = None,
    hide: Collection[str] = (),
    show: Collection[str] = (),
) -> None:
    await Registry(database).edit(rename=rename, merge=merge, hide=hide, show=show)
    await _announce(database)


@connected
async def export_version(database: Database, version: str | None, path: Path) -> None:
    registry = Registry(database)
    model = await registry.load(await registry.upgraded((await registry.describe(version))["_id"]))
    model.save(path)
    click.echo(f"Saved version {model.version} as {path}.")


@connected
async def import_version(database: Database, path: Path, activate: bool) -> None:
    registry, model = Registry(database), Model.load(path)
    await registry.mend_original(model, await asyncio.to_thread(path.read_bytes))
    await registry.add(model, "imported")
    click.echo(f"Stored version {model.version}.")
    if activate:
        await choose(registry, model.version)
        await _announce(database)


@connected
async def rerate(database: Database) -> None:
    registry, outdated, size = (
        Registry(database),
        Outdated(database),
        TrainerSettings().rerate_batch,
    )
    await registry.upgrade_active()
    version = (await registry.require_active())["version"]
    started = await server_time(database)
    sent = stuck = 0
    async with open_rerater(database, KafkaSettings()) as rerater:
        async for stage in rerater.backlog():
            _console.print(f"Waiting for the {stage} to work off its backlog.")
        queries = select(await outdated.versions_besides(version), started, only_due=False)
        total = await outdated.count(queries)
        _console.print(f"{total:,} to go. If that stands still, see `topicstars status`.")
        with Progress(console=_console, transient=True) as progress:
            bar = progress.add_task("Re-rating", total=total)
            async for batch in rerater.resend(version, queries, size):
                sent, stuck = sent + batch.sent, stuck + batch.stuck
                progress.update(bar, completed=sent)
    click.echo(f"Re-rated {sent - stuck:,} reviews with version {version}.")
    if (await registry.require_active())["version"] != version:
        raise click.ClickException("stopped, as another version was activated: run it again")
    if stuck:
        raise click.ClickException(f"{stuck:,} got no new rating: see `topicstars dead list`")


async def _run_to_the_end(training: Training, force: bool) -> Run | None:
    while True:
        with suppress(Superseded):
            async with training.lease.held():
                return await training.run(await training.plan(), force=force)
        _console.print("The active version changed meanwhile, so training starts again.")


async def _announce(database: Database) -> None:
    registry = Registry(database)
    active = await registry.require_active()
    click.echo(f"Version {active['version']} is active.")
    if active["hold"]:
        click.echo(f"Note: {HOLDS[active['hold']]}.")
    try:
        await announce_active(registry, KafkaSettings())
    except KafkaUnavailable as error:
        raise KafkaUnavailable(f"the workers will hear of it from the trainer: {error}") from None
