"""Compares results that may have been rounded differently."""

import math
from typing import Any

_FLOAT_NOISE = 0.01


def agree(one: Any, other: Any, noise: float = _FLOAT_NOISE) -> bool:
    """Whether two JSON values are equal, but for float noise."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(agree(one[k], other[k], noise) for k in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(
            agree(*pair, noise) for pair in zip(one, other, strict=True)
        )
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, abs_tol=noise)
    return False
