"""`topicstars projects`"""

from pathlib import Path

import click

from topicstars_services.cli.options import AS_JSON, EXISTING_FILE


@click.group()
def projects() -> None:
    """Keep several businesses apart, each with its own topics, models, figures and ids."""


@projects.command()
@click.argument("name")
@click.option(
    "--topics",
    type=EXISTING_FILE,
    help="A YAML file of topics and their seed words, with which rating starts at once.",
)
def create(name: str, topics: Path | None) -> None:
    """Make the project NAME."""
    from topicstars_services.cli import project_changes

    project_changes.create(name, topics)


@projects.command("list")
@AS_JSON
def list_projects(as_json: bool) -> None:
    """List the projects, with their stored reviews and active versions."""
    from topicstars_services.cli import project_changes

    project_changes.print_projects(as_json)


@projects.command()
@click.argument("name")
@click.confirmation_option(prompt="Delete the project with all its data, for good?")
def delete(name: str) -> None:
    """Delete the project NAME, with its reviews, models, figures and tokens."""
    from topicstars_services.cli import project_changes

    project_changes.delete(name)
