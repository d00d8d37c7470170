"""Damages files at random. Each must be read, or refused in one line, within the caps.

For a longer run than the test's: python -m tests.files.fuzz SEED CASES
"""

import gzip
import io
import json
import resource
import signal
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from tests.files.test_exports import LAYOUTS, REPORTED
from tests.files.test_formats import SAVED
from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source, UnreadableFile

SECONDS_A_FILE = 10
MEMORY_BYTES = 2**29
PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\"',;\t|\r\n[]{}:<\\ 0-.?"),
    *(word.encode() for word in ("null", "true", "1e999", "\\ud83d", "é", "\u0301", "²", "٣")),
    *(b"9" * 5_000, b"Total", b"text,", b'{"a":', b'"reviews":[', b"\xff\xfe", b"2026-", b"a "),
]
VALUES = [None, True, -1, 1e308, 10**40, "", "\ud83d", "9" * 400, [], {}, [[]], {"1": {}}, ["a", 1]]


def originals():
    files = {name: content for name, (content, _) in LAYOUTS.items()} | SAVED
    files |= {path.name: path.read_bytes() for path in sorted(REPORTED.iterdir())}
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        yield name, text.encode() if isinstance(text, str) else text


def damaged(content, random):
    if content.startswith(b"PK") and random.random() < 0.8:
        return damaged_inside(content, random)
    if content.startswith((b"{", b"[")) and random.random() < 0.5:
        values = (json.loads(line) for line in content.splitlines())
        return "\n".join(json.dumps(retyped(value, random)) for value in values).encode()
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(content))
        end = start + random.choice([0, 0, 1, 8, 80])
        piece = random.choice([b"", content[start:end], random.choice(PIECES)])
        times = min(random.choice([1, 1, 1, 2, 200, 20_000]), 100_000 // (len(piece) + 1))
        content = content[:start] + piece * times + content[end:]
    return gzip.compress(content) if random.random() < 0.05 else content


def damaged_inside(archive, random):
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(result := io.BytesIO(), "w") as new:
        chosen = random.choice(old.namelist())
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, damaged(b" " + part, random).lstrip() if name == chosen else part)
    return result.getvalue()


def retyped(value, random):
    if random.random() < 0.1:
        return random.choice([*VALUES, [value], {"reviews": value}])
    if isinstance(value, dict):
        return {key: retyped(inner, random) for key, inner in value.items()}
    return [retyped(inner, random) for inner in value] if isinstance(value, list) else value


def try_reading(path):
    try:
        with open_reviews(Source(path)) as file:
            assert len(list(file.reviews())) == len(file)
    except UnreadableFile as error:
        assert "\n" not in str(error)
        return "refused"
    return "read"


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main(seed, cases):
    # This signal's own action ends the process, even inside C code.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_DATA, (8 * MEMORY_BYTES,) * 2)
    files, at_start = list(originals()), peak_bytes()
    with TemporaryDirectory() as folder:
        for case in range(cases):
            random = Random(f"{seed} {case}")
            name, content = random.choice(files)
            path = Path(folder, name if random.random() < 0.8 else "download")
            path.write_bytes(damaged(content, random))
            print(case, name, end=" ", flush=True)
            signal.setitimer(signal.ITIMER_PROF, SECONDS_A_FILE)
            print(try_reading(path))
            assert peak_bytes() - at_start < MEMORY_BYTES


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
