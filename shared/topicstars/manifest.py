"""The shape of a model file's manifest. A checksum says only that a file is as it was written."""

from typing import Any, Final, NotRequired

from pydantic import TypeAdapter, ValidationError
from typing_extensions import TypedDict

from topicstars.errors import InvalidModel, InvalidTopics
from topicstars.method import MethodName
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic, themes_of


class _AnyFormat(TypedDict):
    format: int


class _Manifest(_AnyFormat):
    method: MethodName
    cleaning: str
    topics: list[Topic]
    subtopics: NotRequired[list[Subtopic]]
    data: dict[str, Any]
    settings: dict[str, Any]
    training_size: int
    quality: dict[str, float | None]


_ANY_FORMAT: Final = TypeAdapter(_AnyFormat)
_MANIFEST: Final = TypeAdapter(_Manifest)


def read_manifest(raw: bytes, latest_format: int) -> dict[str, Any]:
    """Its fields, but for the format. Raises InvalidModel."""
    try:
        if (found := _ANY_FORMAT.validate_json(raw, strict=True)["format"]) > latest_format:
            raise InvalidModel(f"the model file has format {found}: upgrade topicstars to open it")
        manifest = _MANIFEST.validate_json(raw, strict=True, extra="forbid")
        themes_of(manifest["topics"])
        themes_of(manifest.get("subtopics", ()))
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, ("manifest", *fault["loc"])))
        raise InvalidModel(f"the model file is damaged: {place:.100}: {fault['msg']}") from None
    except InvalidTopics as error:
        raise InvalidModel(f"the model file is damaged: {error}") from None
    lists = {"topics": tuple(manifest["topics"]), "subtopics": tuple(manifest.get("subtopics", ()))}
    return {name: value for name, value in manifest.items() if name != "format"} | lists
