"""`topicstars dead`"""

import click

from topicstars_services.cli.project_option import chosen_project, project_option


@click.group()
def dead() -> None:
    """Look at the records that a stage could not handle, and send them again."""


@dead.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print whole letters, with the original.")
@click.option("--all", "include_replayed", is_flag=True, help="Include those already replayed.")
@project_option("List only this project's.")
def list_letters(as_json: bool, include_replayed: bool) -> None:
    """List the dead letters that have not been replayed, oldest first."""
    import asyncio

    if not asyncio.run(_print_letters(as_json, include_replayed)):
        click.echo("No dead letters.", err=True)


@dead.command()
@project_option("Send only this project's.")
@click.option(
    "--ignore-project",
    is_flag=True,
    help="Send records whose `project` names none that exists to the default project.",
)
def replay(ignore_project: bool) -> None:
    """Send each listed record back to the stage where it failed.

    It keeps its place among the review's edits. Erased reviews and records that are still
    invalid are left out, and leave the list too. Those of an unknown project stay on it.
    """
    import asyncio

    if ignore_project and chosen_project():
        raise click.UsageError("give --project or --ignore-project, not both")
    asyncio.run(_replay(ignore_project))


async def _print_letters(as_json: bool, include_replayed: bool) -> int:
    from topicstars.events import DEFAULT_PROJECT
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.replay import list_dead_letters

    count = 0
    async for letters in list_dead_letters(KafkaSettings(), include_replayed, chosen_project()):
        count += len(letters)
        for letter in letters:
            where = "" if letter.project in (None, DEFAULT_PROJECT) else f" in {letter.project}"
            line = (
                f"{letter.failed_at:%F %T}  {letter.stage}  "
                f"{letter.topic}:{letter.partition}@{letter.offset}  "
                f"id {letter.review_id!r}{where}  {letter.cause}"
            )
            click.echo(letter.model_dump_json() if as_json else line)
    return count


async def _replay(ignore_project: bool) -> None:
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.replay import replay_letters

    fates = await replay_letters(KafkaSettings(), chosen_project(), ignore_project=ignore_project)
    click.echo(
        f"Replayed {fates['replayed']:,}. Left out {fates['erased']:,} as erased "
        f"and {fates['invalid']:,} as still invalid."
    )
    if kept := fates["kept"]:
        click.echo(f"Kept {kept:,} on the list, as they are of another project or an unknown one.")
