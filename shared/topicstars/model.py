"""A model version: one immutable safetensors file of arrays and JSON, named by its hash."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Final, Self, get_args

import numpy as np
import orjson
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from topicstars.atomic import replacing
from topicstars.errors import InvalidModel
from topicstars.events import RatedSubtopic
from topicstars.manifest import read_manifest
from topicstars.method import Effort, Method, MethodName
from topicstars.reading.learned import stored_adjustments
from topicstars.reading.recipe import Recipe, current_recipe
from topicstars.subtopic import Subtopic, as_shown
from topicstars.text.cleaning import CLEANING
from topicstars.topic import Topic, edit_topics, reported_ids

FORMAT: Final = 3
_MANIFEST: Final = "manifest.json"
_CHECKSUM: Final = "sha256"


@dataclass(frozen=True, eq=False)
class Model:
    """`arrays` and `data` belong to the method. Neither holds the wording of one reviewer."""

    method: MethodName
    cleaning: str
    topics: tuple[Topic, ...]
    arrays: Mapping[str, NDArray[Any]] = field(repr=False)
    data: Mapping[str, Any] = field(repr=False)
    settings: Mapping[str, Any] = field(default_factory=dict)
    training_size: int = 0
    quality: Mapping[str, float] = field(default_factory=dict)
    subtopics: tuple[Subtopic, ...] = field(default=(), repr=False)

    @cached_property
    def version(self) -> str:
        return _checksum(self._contents())[:8].hex()

    @cached_property
    def stored_as(self) -> str:
        """The id in the file that this was read from. It is not `version` if it was upgraded."""
        return self.version

    @cached_property
    def engine(self) -> Method:
        # Imported late, so that a worker loads only what its model needs.
        if self.method == "paper":
            from topicstars.paper.method import PaperMethod

            return PaperMethod(self.topics, self.arrays, self.data)
        from topicstars.reading.matching import Matcher
        from topicstars.reading.method import ReaderMethod

        learned = stored_adjustments(self.arrays, len(self.topics))
        recipe, effort = Recipe(**self.data), self.settings["effort"]
        matcher = Matcher(self.subtopics, recipe, self.topics) if self.subtopics else None
        return ReaderMethod(self.topics, recipe, effort, learned, matcher)

    @cached_property
    def names(self) -> dict[str, str]:
        return {topic.id: topic.name for topic in self.topics}

    @cached_property
    def reported_as(self) -> dict[str, str]:
        return reported_ids(self.topics)

    @cached_property
    def reported_names(self) -> dict[str, str]:
        """By id, the names of the topics that ratings can have."""
        return {topic: self.names[topic] for topic in self.reported_as.values()}

    @cached_property
    def subtopics_shown(self) -> dict[str, RatedSubtopic]:
        return as_shown(self.subtopics, self.reported_as)

    def edited(
        self,
        *,
        rename: Mapping[str, str] | None = None,
        merge: Mapping[str, str | None] | None = None,
        hide: Iterable[str] = (),
        show: Iterable[str] = (),
        seen: Sequence[Topic | Subtopic] = (),
    ) -> Self:
        """Make the version with these topics or subtopics edited. Raises InvalidTopics.

        `merge` maps an id to the one that absorbs it, or to None to undo that. `seen` are the
        topics of an earlier version that the edit was written for: what changed since is kept.
        """
        both: list[Topic | Subtopic] = [*self.topics, *self.subtopics]
        edited = edit_topics(both, rename or {}, merge or {}, set(hide), set(show), seen)
        return replace(
            self,
            topics=tuple(each for each in edited if isinstance(each, Topic)),
            subtopics=tuple(each for each in edited if isinstance(each, Subtopic)),
        )

    def with_effort(self, effort: Effort) -> Self:
        """The version that differs only in its effort. The paper's method has none."""
        if self.method == "paper" or effort == self.settings["effort"]:
            return self
        return replace(self, settings={**self.settings, "effort": effort})

    def to_bytes(self) -> bytes:
        contents = self._contents()
        return safetensors.numpy.save(contents | {_CHECKSUM: _as_array(_checksum(contents))})

    @classmethod
    def from_bytes(cls, raw: bytes) -> Self:
        """Open a model, upgrading one made for an earlier reader. Raises InvalidModel."""
        try:
            arrays = safetensors.numpy.load(raw)
            if arrays.pop(_CHECKSUM).tobytes() != (checksum := _checksum(arrays)):
                raise InvalidModel("the model file is damaged: its checksum does not match")
            manifest = read_manifest(arrays.pop(_MANIFEST).tobytes(), FORMAT)
        except (SafetensorError, KeyError) as error:
            raise InvalidModel("not a topicstars model file, or one cut short") from error
        model = cls(arrays=arrays, **manifest)
        # The stored hash is the name, however a later release would write the same model.
        model.__dict__["version"] = checksum[:8].hex()
        upgraded = model._upgraded()
        upgraded.__dict__["stored_as"] = model.version
        return upgraded

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as draft:
            draft.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except InvalidModel as error:
            raise InvalidModel(f"{path}: {error}") from None

    def _upgraded(self) -> Self:
        """Keep the topics for today's reader. Its ratings differ, so the version does too."""
        if self.method == "paper":
            return self
        data = asdict(current_recipe(self.topics, self.data, self.cleaning))
        settings = {"effort": "balanced", **self.settings}
        if settings["effort"] not in get_args(Effort):
            raise InvalidModel("the model file is damaged: its effort is unknown")
        if (data, CLEANING, settings) == (self.data, self.cleaning, self.settings):
            # Refuses damaged arrays now, and not when a worker first rates.
            stored_adjustments(self.arrays, len(self.topics))
            return self
        return replace(self, cleaning=CLEANING, arrays={}, data=data, settings=settings, quality={})

    def _contents(self) -> dict[str, NDArray[Any]]:
        manifest = {
            "format": FORMAT,
            "method": self.method,
            "cleaning": self.cleaning,
            "topics": [asdict(topic) for topic in self.topics],
            "subtopics": [asdict(subtopic) for subtopic in self.subtopics],
            "data": dict(self.data),
            "settings": dict(self.settings),
            "training_size": self.training_size,
            "quality": dict(self.quality),
        }
        encoded = orjson.dumps(manifest, option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)
        arrays = {name: np.ascontiguousarray(array) for name, array in self.arrays.items()}
        return arrays | {_MANIFEST: _as_array(encoded)}


def _as_array(raw: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(raw, np.uint8)


def _checksum(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.digest()
