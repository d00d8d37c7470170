"""Word pieces: how text becomes ids, and the table of their vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Final, cast

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

START: Final = 1
END: Final = 2
MOST_PIECES: Final = 128

Floats = NDArray[np.float32]
Ids = NDArray[np.int64]


class Pieces:
    """Splits lower-cased text in any language into the pieces that the networks know."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._splitter = SentencePieceProcessor(model_file=str(folder / "pieces.model"))
        self._recent: dict[str, list[int]] = {}

    def __len__(self) -> int:
        return len(self._splitter)

    def of(self, text: str) -> list[int]:
        """Give the ids of a text, between the start and end marks."""
        return [START, *self.bare([text])[0], END]

    def bare(self, texts: Sequence[str]) -> list[list[int]]:
        """Give the ids of each text, without the marks. There is always one."""
        # Subtopics are matched in some of the sentences that have just been read.
        if all(known := list(map(self._recent.get, texts))):
            return cast(list[list[int]], known)
        lowered, encode = [text.lower() for text in texts], self._splitter.encode
        # Given a list, the splitter starts a thread, which only a long one pays for.
        encoded = encode(lowered, num_threads=1) if len(texts) > 100 else map(encode, lowered)
        pieces = [ids[: MOST_PIECES - 2] or [END] for ids in encoded]
        self._recent = dict(zip(texts, pieces, strict=True))
        return pieces

    def of_topic(self, words: Sequence[str]) -> list[int]:
        """Give the ids of a topic's name and seeds, read as one text."""
        return self.of(", ".join(words))

    def of_seeds(self, words: Sequence[str]) -> list[int]:
        """Give the pieces of some words, less the stray letters that would match any text."""
        found = []
        for word in words:
            ids = self.bare([word])[0]
            sizes = [len(self._splitter.id_to_piece(each).strip("▁").encode()) for each in ids]
            found += [
                each for each, size in zip(ids, sizes, strict=True) if size >= min(3, max(sizes))
            ]
        return found

    def of_spellings(self, spellings: Sequence[str]) -> list[int]:
        """Give the ids of pieces that are written as `spellings` writes them."""
        return list(map(self._splitter.piece_to_id, spellings))

    def spellings(self, ids: Sequence[int] | None = None) -> list[str]:
        """Give some pieces, or all. One that starts a word starts with "▁"."""
        spellings: list[str] = self._splitter.id_to_piece(
            list(range(len(self)) if ids is None else ids)
        )
        return spellings

    def vectors(self, ids: Ids) -> Floats:
        """Give the table's rows."""
        rows: Floats = self.levels(ids) * self._table["scales"][ids, None] + self._table["mean"]
        return rows

    def cosines(self, ids: Ids, others: Ids) -> Floats:
        """Compare rows. The sums are of small whole numbers, so they are exact in any order."""
        first, second = self.levels(ids), self.levels(others)
        cosines: Floats = (
            first @ second.T / np.outer(*(np.linalg.norm(rows, axis=1) for rows in (first, second)))
        )
        return cosines

    def levels(self, ids: Ids) -> Floats:
        """Unpack rows, which hold two 4-bit numbers a byte, to the odd numbers from -15 to 15."""
        codes = self._table["codes"][ids]
        return np.concatenate([codes & 15, codes >> 4], axis=-1).astype(np.float32) * 2 - 15

    @cached_property
    def _table(self) -> dict[str, NDArray[Any]]:
        return load_file(self._folder / "words.safetensors")
