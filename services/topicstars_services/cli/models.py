"""`topicstars models`"""

from pathlib import Path

import click

from topicstars_services.cli.options import AS_JSON, EXISTING_FILE, NEW_FILE
from topicstars_services.cli.project_option import ProjectGroup, project_option

_TOPICS = click.argument("topics", nargs=-1, required=True)


@click.group(cls=ProjectGroup)
@project_option()
def models() -> None:
    """List, train, activate and edit the stream's model versions."""


@models.command("list")
@AS_JSON
def list_versions(as_json: bool) -> None:
    """List the versions, newest first, and any recent failures to train."""
    from topicstars_services.cli import version_listing

    version_listing.print_versions(as_json)


@models.command()
@click.argument("version", required=False)
@AS_JSON
def show(version: str | None, as_json: bool) -> None:
    """Show the topics, subtopics, settings and quality of VERSION, or of the active one."""
    from topicstars_services.cli import version_listing

    version_listing.print_version(version, as_json)


@models.command()
@AS_JSON
def history(as_json: bool) -> None:
    """List what each training, edit, undo and rollback changed, newest first."""
    from topicstars_services.cli import version_listing

    version_listing.print_history(as_json)


@models.command()
@click.argument("versions", metavar="[VERSION]...", nargs=-1)
@AS_JSON
def accuracy(versions: tuple[str, ...], as_json: bool) -> None:
    """Measure VERSIONs, or the latest few, on the checked reviews that were drawn by lot."""
    from topicstars_services.cli import version_listing

    version_listing.print_accuracy(versions, as_json)


@models.command()
@click.option("--force", is_flag=True, help="Train even if nothing is new.")
@click.option(
    "--topics",
    type=EXISTING_FILE,
    help="A YAML file of topics, in place of the active version's.",
)
def train(force: bool, topics: Path | None) -> None:
    """Train on the stored reviews now, and activate the result unless it is worse."""
    from topicstars_services.cli import version_changes

    version_changes.train(force, topics)


@models.command()
@click.argument("version")
def activate(version: str) -> None:
    """Make VERSION the active one. An older one is a rollback, which holds until lifted."""
    from topicstars_services.cli import version_changes

    version_changes.activate(version)


@models.command()
def lift() -> None:
    """Lift a rollback, so that the trainer may activate its next version."""
    from topicstars_services.cli import version_changes

    version_changes.lift()


@models.command()
def rerate() -> None:
    """Rate the stored reviews again with the active version, between live reviews.

    It is safe to stop: run it again, and it carries on with what is left.
    """
    from topicstars_services.cli import version_changes

    version_changes.rerate()


@models.command()
@click.argument("topic")
@click.argument("name")
def rename(topic: str, name: str) -> None:
    """Give the topic or subtopic with id TOPIC a new NAME. Its id stays."""
    from topicstars_services.cli import version_changes

    version_changes.edit(rename={topic: name})


@models.command()
@_TOPICS
@click.option("--into", required=True, metavar="TOPIC", help="The topic that absorbs them.")
def merge(topics: tuple[str, ...], into: str) -> None:
    """Rate TOPICS as part of another topic, or subtopics as part of another of their kind."""
    from topicstars_services.cli import version_changes

    version_changes.edit(merge=dict.fromkeys(topics, into))


@models.command()
@_TOPICS
def hide(topics: tuple[str, ...]) -> None:
    """Stop rating TOPICS, which may be subtopics."""
    from topicstars_services.cli import version_changes

    version_changes.edit(hide=topics)


@models.command()
@_TOPICS
def restore(topics: tuple[str, ...]) -> None:
    """Rate TOPICS, or subtopics, on their own again, after a merge or hiding."""
    from topicstars_services.cli import version_changes

    version_changes.edit(merge=dict.fromkeys(topics), show=topics)


@models.command("export")
@click.argument("version", required=False)
@click.option("--out", required=True, type=NEW_FILE, help="The file.")
def export_version(version: str | None, out: Path) -> None:
    """Save VERSION, or the active one, as a file for `rate --model`."""
    from topicstars_services.cli import version_changes

    version_changes.export_version(version, out)


@models.command("import")
@click.argument("file", type=EXISTING_FILE)
@click.option("--activate", is_flag=True, help="Activate it too.")
def import_version(file: Path, activate: bool) -> None:
    """Store a model FILE as a version."""
    from topicstars_services.cli import version_changes

    version_changes.import_version(file, activate)
