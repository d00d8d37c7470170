"""`topicstars status`"""

import click

from topicstars_services.cli.project_option import project_option, project_or_default


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
@project_option("Whose model and trainer to show, if not the default project's.")
def status(as_json: bool) -> None:
    """Show each stage's workers and lag, the active model, the alerts and the dead letters."""
    import asyncio

    from pydantic_core import to_json

    from topicstars_services.kafka.directory import require_project
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.status import read_status

    kafka, project = KafkaSettings(), project_or_default()
    asyncio.run(require_project(kafka, project))
    stream = asyncio.run(read_status(kafka, project))
    trainer, alerter = asyncio.run(_describe_trainer_and_alerter(project))
    if as_json:
        click.echo(to_json(vars(stream) | {"trainer": trainer, "alerter": alerter}))
        return
    click.echo(f"{'stage':<10}{'workers':>8}{'lag in messages':>18}")
    for stage in stream.stages:
        click.echo(f"{stage.stage:<10}{stage.workers:>8}{stage.lag:>18,}")
    if model := stream.model:
        click.echo(f"\nmodel: {model.version}, active since {model.activated_at:%F %R %Z}")
    else:
        click.echo("\nmodel: none yet; reviews are stored, and rated once there is one")
    click.echo(f"trainer: {trainer}")
    click.echo(f"alerter: {alerter}")
    advice = "; see `topicstars dead list`" if stream.dead_letters else ""
    click.echo(f"dead letters: {stream.dead_letters:,}{advice}")


async def _describe_trainer_and_alerter(project: str) -> tuple[str, str]:
    from topicstars_services.alerting.status import describe_alerter
    from topicstars_services.store.alerts import AlertStore
    from topicstars_services.store.connection import StoreUnavailable, connect
    from topicstars_services.store.projects import Projects
    from topicstars_services.store.settings import MongoSettings
    from topicstars_services.store.trainer_status import read_trainer_status

    try:
        async with connect(MongoSettings()) as whole:
            database = await Projects(whole).open(project)
            found = await read_trainer_status(database)
            alerter = describe_alerter(await AlertStore(database).status())
    except StoreUnavailable as error:
        return f"unknown; {error}", "unknown"
    if found is None:
        return "has not run yet; start it with `topicstars worker trainer`", alerter
    return f"{found['message']} (as of {found['updated_at']:%F %R %Z})", alerter
