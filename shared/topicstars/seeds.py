"""The topics file: each topic's id, with a few seed words."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Final

import yaml

from topicstars.errors import InvalidTopics
from topicstars.topic import MAX_NAME_CHARACTERS

MAX_TOPICS: Final = 100
MAX_SEED_CHARACTERS: Final = 50_000
MAX_SEEDS: Final = 500
MAX_FILE_BYTES: Final = 1_000_000
NOT: Final = "-"
"""Before a seed, says that the topic is not about it."""
_EXAMPLE: Final = "such as `location: [location, walk, station]`"


def load_seeds(path: str | Path) -> dict[str, list[str]]:
    """Raises InvalidTopics."""
    try:
        return check_seeds(_read_entries(Path(path)))
    except InvalidTopics as error:
        raise InvalidTopics(f"{path}: {error}") from None


def check_seeds(entries: Iterable[tuple[str, object]]) -> dict[str, list[str]]:
    """Seeds may be a list or one line with commas. A topic with none is seeded by its name."""
    seeds: dict[str, list[str]] = {}
    for topic, words in entries:
        if not 0 < len(topic) <= MAX_NAME_CHARACTERS:
            raise InvalidTopics(f"a topic's name has 1 to {MAX_NAME_CHARACTERS} characters")
        if topic.casefold() in map(str.casefold, seeds):
            raise InvalidTopics(f"topic {topic!r} is listed twice")
        if len(seeds) == MAX_TOPICS:
            raise InvalidTopics(f"the limit is {MAX_TOPICS} topics")
        seeds[topic] = _seed_words(topic, words)
    if re.search("[\ud800-\udfff]", "".join(chain(seeds, *seeds.values()))):
        raise InvalidTopics("a \\u escape gives half a character; type the character itself")
    if not seeds:
        raise InvalidTopics(f"no topics; give one a line, {_EXAMPLE}")
    return seeds


def wanted_seeds(seeds: Iterable[str]) -> list[str]:
    """Give the seeds that say what a topic is."""
    return [seed for seed in seeds if not seed.startswith(NOT)]


def unwanted_seeds(seeds: Iterable[str]) -> list[str]:
    """Give the words that a topic is not about."""
    return [seed.removeprefix(NOT).strip() for seed in seeds if seed.startswith(NOT)]


def _read_entries(path: Path) -> list[tuple[str, object]]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InvalidTopics(f"the limit is {MAX_FILE_BYTES:,} bytes")
    try:
        # Nodes keep a repeated topic, which a dict would drop, and keep "no" and "24" as words.
        root = yaml.compose(path.read_text(encoding="utf-8-sig").expandtabs(2), yaml.BaseLoader)
    except UnicodeDecodeError:
        raise InvalidTopics("not UTF-8 text; save it as UTF-8") from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise InvalidTopics(f"not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(root, yaml.MappingNode):
        raise InvalidTopics(f"expected a topic and its seed words on each line, {_EXAMPLE}")
    if not all(isinstance(key, yaml.ScalarNode) for key, _ in root.value):
        raise InvalidTopics(f"a topic's name should be plain words, {_EXAMPLE}")
    return [(key.value.strip(), _plain(value)) for key, value in root.value]


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return [item.value for item in node.value]
    return node.value if isinstance(node, yaml.ScalarNode) else node


def _seed_words(topic: str, words: object) -> list[str]:
    lines = [words] if isinstance(words, str) else words
    if not isinstance(lines, list | tuple) or not all(isinstance(line, str) for line in lines):
        raise InvalidTopics(f"topic {topic!r} needs a plain list of words, {_EXAMPLE}")
    # With YAML's aliases, a small file can repeat a long line without end.
    if sum(map(len, lines)) > MAX_SEED_CHARACTERS:
        raise InvalidTopics(f"topic {topic!r} has over {MAX_SEED_CHARACTERS:,} characters of seeds")
    seeds = [seed.strip().lower() for line in lines for seed in re.split("[,;]", line)]
    distinct = list(dict.fromkeys(filter(None, seeds)))
    if not wanted_seeds(distinct):
        distinct.insert(0, topic.lower().replace("_", " "))
    if len(distinct) > MAX_SEEDS:
        raise InvalidTopics(f"topic {topic!r} has more than {MAX_SEEDS} seed words")
    if wordless := [seed for seed in distinct if not any(map(str.isalnum, seed))]:
        raise InvalidTopics(f"topic {topic!r} has the seed {wordless[0]!r}, which is not a word")
    return distinct
