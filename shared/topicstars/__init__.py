"""Star ratings per topic for online reviews: `train` a `Model`, then `rate` with it."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from topicstars.errors import TopicstarsError

if TYPE_CHECKING:
    from topicstars.api import (
        Correction,
        Model,
        Rated,
        TrainingOptions,
        load_seeds,
        rate,
        rate_table,
        train,
    )

# Otherwise ONNX Runtime reports its use to Microsoft, from the moment that it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Correction",
    "Model",
    "Rated",
    "TopicstarsError",
    "TrainingOptions",
    "load_seeds",
    "rate",
    "rate_table",
    "train",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `topicstars --help` does not wait for numpy.
    if name in __all__:
        return getattr(import_module("topicstars.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
