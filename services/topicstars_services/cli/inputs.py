"""The INPUT argument and its options, which `rate`, `train` and `publish` share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, get_args

import click

from topicstars.files.read.source import DateOrder, Format, Source
from topicstars_services.cli.options import Command, with_parameters

if TYPE_CHECKING:
    from topicstars.files.read.reader import ReviewFile


_ROLES: Final = {
    "text": "The column with the review; repeat it to join several.",
    "title": "The column with the review's title, or 'none'.",
    "id": "The column with the review's id, or 'none' to have ids made.",
    "item": "The column that says what is reviewed, or 'none'.",
    "date": "The column with the review's date, or 'none'.",
    "stars": "The column with the reviewer's own rating, or 'none'.",
}


def _encoding(_context: object, _option: object, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise click.BadParameter(f"{name!r} is not a known encoding") from None
    return name


_PARAMETERS: Final = (
    click.argument(
        "path",
        metavar="INPUT",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    ),
    *(
        click.option(f"--{role}-column", metavar="NAME", multiple=True, help=meaning)
        for role, meaning in _ROLES.items()
    ),
    click.option("--keep", metavar="NAME", multiple=True, help="Pass a column on as metadata."),
    click.option(
        "--source",
        "origin",
        metavar="NAME",
        help="The site or app, to keep its ids apart.",
    ),
    click.option("--format", type=click.Choice(get_args(Format)), help="Read INPUT as this."),
    click.option("--encoding", metavar="NAME", callback=_encoding, help="Such as cp1251 or gbk."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
    click.option(
        "--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 01/02/2026."
    ),
    click.option(
        "--stars-max", type=click.IntRange(1), metavar="N", help="The top of the reviewers' scale."
    ),
)


def input_options(command: Command) -> Command:
    """Adds INPUT and its options to a command, which gets them as one argument, `source`."""

    @wraps(command)
    def with_source(**given: Any) -> None:
        columns = {
            role: tuple(name for name in names if name.lower() != "none")
            for role in _ROLES
            if (names := given.pop(f"{role}_column"))
        }
        if (given["origin"] or "").lower() == "none":
            given["origin"] = None
        settings = [field.name for field in fields(Source) if field.name != "columns"]
        source = Source(columns=columns, **{name: given.pop(name) for name in settings})
        command(source=source, **given)

    return with_parameters(with_source, _PARAMETERS)


@contextmanager
def read_input(source: Source) -> Iterator["ReviewFile"]:
    """Checks the whole input, and says on standard error how it was understood."""
    from topicstars.files.read.reader import open_reviews

    with open_reviews(source) as file:
        click.echo(file.description, err=True)
        for warning in file.warnings:
            click.echo(f"Warning: {warning}", err=True)
        yield file
