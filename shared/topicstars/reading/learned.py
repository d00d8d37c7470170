"""What a model has learned from people's corrections, as its file holds it."""

from collections.abc import Mapping
from typing import Any, Final, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicstars.errors import InvalidModel

Network = Literal["small", "large"]

NETWORKS: Final[tuple[Network, ...]] = ("small", "large")
_WIDTHS: Final = {"standing": 3, "meaning": 128 + 384, "stars": 5}


class Adjustment(NamedTuple):
    """Terms that are added to one network's logits, with a row for each topic."""

    standing: NDArray[np.float32]
    """On presence: a weight for each column of `adjusting.standings`."""
    meaning: NDArray[np.float32]
    """On presence: a weight for each column of `adjusting.meanings`."""
    stars: NDArray[np.float32]
    """On each of 1 to 5 stars."""

    def arrays(self, network: Network) -> dict[str, NDArray[np.float32]]:
        """Give the entries for `Model.arrays`."""
        return {_key(network, name): part for name, part in self._asdict().items()}


def stored_adjustments(
    arrays: Mapping[str, NDArray[Any]], topics: int
) -> dict[Network, Adjustment]:
    """Give a model's adjustments, or none if it learned nothing. Raises InvalidModel."""
    shapes = {_key(n, name): (topics, width) for n in NETWORKS for name, width in _WIDTHS.items()}
    found = {key: arrays[key] for key in shapes if key in arrays}
    if not found:
        return {}
    if {key: part.shape for key, part in found.items() if np.isfinite(part).all()} != shapes:
        raise InvalidModel("the model file is damaged: what it learned does not fit its topics")
    return {n: Adjustment(*(found[_key(n, name)] for name in _WIDTHS)) for n in NETWORKS}


def _key(network: Network, name: str) -> str:
    return f"learned.{network}.{name}"
