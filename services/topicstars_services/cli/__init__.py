"""The `topicstars` command. A command's module loads only when it is needed."""

import sys
from importlib import import_module
from typing import Final

import click

# Each module holds a click command of the same name.
_COMMANDS: Final = (
    "rate",
    "train",
    "up",
    "setup",
    "worker",
    "publish",
    "subscribe",
    "status",
    "models",
    "corrections",
    "projects",
    "tokens",
    "dead",
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_LazyGroup)
@click.version_option(package_name="topicstars")
def cli() -> None:
    """Star ratings per topic for online reviews."""


def main() -> None:
    """A user's mistake gets one line and a non-zero exit. Our own faults keep their traceback."""
    from topicstars.errors import TopicstarsError

    try:
        cli(prog_name="topicstars")
    except (TopicstarsError, OSError) as error:
        sys.exit(f"Error: {error}")
