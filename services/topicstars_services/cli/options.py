"""What the options of several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Final

import click
from click.core import ParameterSource

Command = Callable[..., None]
NEW_FILE: Final = click.Path(dir_okay=False, path_type=Path)
EXISTING_FILE: Final = click.Path(exists=True, dir_okay=False, path_type=Path)
ALL_CHECKED: Final = click.option(
    "--all-checked", is_flag=True, help="Take every unmarked row of a sheet as checked."
)
AS_JSON: Final = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")


def with_parameters(
    command: Command, parameters: Sequence[Callable[[Command], Command]]
) -> Command:
    for parameter in reversed(parameters):
        command = parameter(command)
    return command


def setting(flag: str, **details: Any) -> Callable[[Command], Command]:
    """An option that a worker's variable of the same name sets too."""
    variable = "TOPICSTARS_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, **details)


def was_typed(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE


def was_set(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT
