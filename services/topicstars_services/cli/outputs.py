"""Checks on the files that a command is to write, made before the work and not after it."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from topicstars.files.read.source import STANDARD_INPUT


def check_outputs(*paths: Path | None, inputs: Iterable[Path | None]) -> None:
    """A folder among the inputs stands for every file in it."""
    read = [status for path in filter(None, inputs) for status in _statuses(path)]
    written = set()
    for path in filter(None, paths):
        is_input = path.exists() and any(os.path.samestat(path.stat(), other) for other in read)
        if is_input or path.resolve() in written:
            raise click.ClickException(f"{path} is an input or another output: choose another name")
        if path.exists() and not path.is_file():
            raise click.ClickException(f"{path} is not a plain file")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise click.ClickException(f"{path}: the folder does not exist, or is read-only")
        written.add(path.resolve())


def _statuses(path: Path) -> Iterator[os.stat_result]:
    if path == STANDARD_INPUT:
        yield os.fstat(0)
    else:
        yield from (file.stat() for file in [path, *path.rglob("*")] if file.exists())
