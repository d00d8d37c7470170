"""`topicstars tokens`"""

import click

from topicstars_services.cli.project_option import chosen_project, project_option


@click.group()
def tokens() -> None:
    """Give out tokens for the dashboard and API, limited to one project or to reading."""


@tokens.command()
@project_option("The only project that it opens. By default, it opens all.")
@click.option("--read-only", is_flag=True, help="It can change nothing.")
@click.option("--note", default="", help="Who or what it is for.")
def create(read_only: bool, note: str) -> None:
    """Print a new token. It is not shown again."""
    from topicstars_services.cli import token_changes

    token_changes.create(chosen_project() is not None, read_only, note)


@tokens.command("list")
@project_option("List only this project's.")
def list_tokens() -> None:
    """List the tokens' ids and limits, oldest first."""
    from topicstars_services.cli import token_changes

    token_changes.print_tokens(chosen_project())


@tokens.command()
@click.argument("token_id", metavar="ID")
def revoke(token_id: str) -> None:
    """End the token with this ID at once."""
    from topicstars_services.cli import token_changes

    token_changes.revoke(token_id)
