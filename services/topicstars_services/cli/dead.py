"""`topicstars dead`"""

import click


@click.group()
def dead() -> None:
    """Look at the records that a stage could not handle, and send them again."""


@dead.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print whole letters, with the original.")
@click.option("--all", "include_replayed", is_flag=True, help="Include those already replayed.")
def list_letters(as_json: bool, include_replayed: bool) -> None:
    """List the dead letters that have not been replayed, oldest first."""
    import asyncio

    if not asyncio.run(_print_letters(as_json, include_replayed)):
        click.echo("No dead letters.", err=True)


@dead.command()
def replay() -> None:
    """Send each listed record back to the stage where it failed.

    It keeps its place among the review's edits. Erased reviews and records that are still
    invalid are left out, and leave the list too.
    """
    import asyncio

    asyncio.run(_replay())


async def _print_letters(as_json: bool, include_replayed: bool) -> int:
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.replay import list_dead_letters

    count = 0
    async for letters in list_dead_letters(KafkaSettings(), include_replayed):
        count += len(letters)
        for letter in letters:
            line = (
                f"{letter.failed_at:%F %T}  {letter.stage}  "
                f"{letter.topic}:{letter.partition}@{letter.offset}  "
                f"id {letter.review_id!r}  {letter.cause}"
            )
            click.echo(letter.model_dump_json() if as_json else line)
    return count


async def _replay() -> None:
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.replay import replay_letters

    fates = await replay_letters(KafkaSettings())
    click.echo(
        f"Replayed {fates['replayed']:,}. Left out {fates['erased']:,} as erased "
        f"and {fates['invalid']:,} as still invalid."
    )
