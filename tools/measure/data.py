"""Reads the data folder that every benchmark takes as its argument."""

from pathlib import Path
from typing import Any, Final

import click
import nltk

from topicstars import TrainingOptions
from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source

Records = list[dict[str, Any]]

data_argument: Final = click.argument(
    "data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
model_option: Final = click.option(
    "--model", "model_path", type=Path, help="A model of Albany, to save training one."
)


def read_records(path: Path) -> Records:
    with open_reviews(Source(path)) as file:
        return list(file.records())


def read_albany(data_folder: Path) -> Records:
    return read_records(data_folder / "data" / "airbnb-albany.csv.gz")


def paper_options(data_folder: Path) -> TrainingOptions:
    """Also points NLTK at the folder's copy of its data."""
    nltk.data.path.insert(0, str(data_folder.resolve() / "data" / "nltk_data"))
    vectors = data_folder / "data" / "google-news-subset.bin.gz"
    return TrainingOptions(method="paper", vectors=vectors)
