"""MiniLM sentence embeddings in onnxruntime, for training only."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Final

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

from topicstars.default.arrays import Floats, unit
from topicstars.errors import MissingResource

REPOSITORY: Final = "Xenova/all-MiniLM-L6-v2"
REVISION: Final = "751bff37182d3f1213fa05d7196b954e230abad9"
_NETWORK: Final = "onnx/model_quantized.onnx"
_TOKENIZER: Final = "tokenizer.json"
_DIMENSIONS: Final = 384
_MOST_TOKENS: Final = 40
_TOKENS_A_BATCH: Final = 512


def download_encoder() -> Path:
    """The folder of the pinned files in the hub's cache. Only the first call needs a network."""
    try:
        hf_hub_download(REPOSITORY, _NETWORK, revision=REVISION)
        return Path(hf_hub_download(REPOSITORY, _TOKENIZER, revision=REVISION)).parent
    except OSError as error:
        raise MissingResource(
            f"cannot download {REPOSITORY} from huggingface.co ({type(error).__name__}); "
            f"set TOPICSTARS_ENCODER to a folder with its {_TOKENIZER} and {_NETWORK}"
        ) from error


class Encoder:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or download_encoder()
        for name in (_TOKENIZER, _NETWORK):
            if not (folder / name).is_file():
                raise MissingResource(f"{folder} lacks {name}; copy it from {REPOSITORY}")
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the cores from stream workers on the same host.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(str(folder / _NETWORK), options)

    def embed(self, texts: Sequence[str]) -> Floats:
        """One unit vector a text."""
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        vectors = np.empty((len(ids), _DIMENSIONS), np.float32)
        by_length = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        # Texts of one length need no padding.
        for length, group in groupby(by_length, key=lambda row: len(ids[row])):
            rows, step = list(group), _TOKENS_A_BATCH // length
            for first in range(0, len(rows), step):
                batch = rows[first : first + step]
                vectors[batch] = self._pool([ids[row] for row in batch])
        return unit(vectors)

    def _pool(self, ids: list[list[int]]) -> Floats:
        tokens = np.array(ids, np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        states: Floats = self._session.run(None, inputs)[0]
        return np.asarray(states.mean(axis=1))
