"""The --project option, which commands share."""

from collections.abc import Callable
from typing import Any, Final, TypeVar

import click

_CHOSEN: Final = "topicstars.project"
_Command = TypeVar("_Command", bound=Callable[..., Any] | click.Command)


def chosen_project() -> str | None:
    """What --project gave to the running command, or to its group."""
    chosen: str | None = click.get_current_context().meta.get(_CHOSEN)
    return chosen


def project_or_default() -> str:
    from topicstars.events import DEFAULT_PROJECT

    return chosen_project() or DEFAULT_PROJECT


def project_option(
    meaning: str = "The project, if not the default one.",
) -> Callable[[_Command], _Command]:
    return click.option(
        "--project", metavar="NAME", expose_value=False, callback=_note, help=meaning
    )


class ProjectGroup(click.Group):
    """Gives each of its commands the option."""

    def add_command(self, cmd: click.Command, name: str | None = None) -> None:
        super().add_command(project_option()(cmd), name)


def _note(context: click.Context, _option: object, name: str | None) -> None:
    from topicstars.project import checked_name

    if name is not None:
        context.meta[_CHOSEN] = checked_name(name)
