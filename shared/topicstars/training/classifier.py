"""Runs the small classifiers that ship with training, which have one hidden layer."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from topicstars.reading.pieces import Floats


def logits_of(classifier: Path, inputs: Floats) -> Floats:
    weights = load_file(classifier)
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    logits: Floats = hidden @ weights["out"] + weights["out_bias"]
    return logits
