"""Checks on the files that a command is to write, made before the work and not after it."""

import os
from pathlib import Path
from typing import Final

import click

NEW_FILE: Final = click.Path(dir_okay=False, path_type=Path)


def check_outputs(*paths: Path | None, source: Path) -> None:
    taken = {source.resolve()}
    for path in filter(None, paths):
        if path.resolve() in taken:
            raise click.ClickException(
                f"{path} is the input or another output: choose another name"
            )
        if path.exists() and not path.is_file():
            raise click.ClickException(f"{path} is not a plain file")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise click.ClickException(f"{path}: the folder does not exist, or is read-only")
        taken.add(path.resolve())
