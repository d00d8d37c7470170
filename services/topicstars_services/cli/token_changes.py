"""What the `topicstars tokens` commands do, and say."""

import click

from topicstars_services.cli.database import connected
from topicstars_services.store.connection import Database
from topicstars_services.store.tokens import Token, Tokens


@connected
async def create(database: Database, is_confined: bool, read_only: bool, note: str) -> None:
    project = database if is_confined else None
    secret, token = await Tokens(database).create(project, read_only=read_only, note=note)
    click.echo(secret)
    click.echo(
        f"Token {token['id']} {_rights(token)}. Unless the web service has TOPICSTARS_WEB_TOKEN, "
        "it also lets anyone on its machine in with no token.",
        err=True,
    )


@connected
async def print_tokens(database: Database, project: str | None) -> None:
    found = [token for token in await Tokens(database).all() if project in (None, token["project"])]
    for token in found:
        line = f"{token['id']}  {token['created_at']:%F %R}  {_rights(token)}  {token['note']}"
        click.echo(line.rstrip())
    if not found:
        click.echo("No tokens.", err=True)


@connected
async def revoke(database: Database, token_id: str) -> None:
    await Tokens(database).revoke(token_id)
    click.echo(f"Revoked token {token_id}.")


def _rights(token: Token) -> str:
    where = f"the project {token['project']}" if token["project"] else "every project"
    return f"{'reads' if token['read_only'] else 'reads and writes'} {where}"
