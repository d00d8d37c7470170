"""Random damage to bytes, and to JSON values."""

from random import Random
from typing import Any

_SNIPPETS = (
    *(bytes([byte]) for byte in b"\0\t\n\r \"'\\,:=-#&*!?|>%@[]{}\x7f\x80\xe9\xff"),
    *(b"null", b"true", b"NaN", b"1e999", b"-0", b"9" * 30, b"9" * 5_000, b"\\ud800", b"\\u0000"),
    *(b"\\UFFFFFFFF", b"&a ", b"*a", b"<<: ", b"!!binary ", b"---\n", b"- ", b"? ", b"%YAML "),
    *(text.encode() for text in ("\ufeff", "\u0301", "\u2028", "\x85", "İ", "٣", "😀")),
)
_VALUES: tuple[Any, ...] = (
    *(None, True, False, 0, -1, 0.5, 1e308, 2**63, -(2**63) - 1, 10**30, 10**400),
    *("", " ", "\0", "\ud800", "a" * 600, "5", "../x", "a.b", "$set", [], {}, [[]], [None]),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-W01", "2026-02-30"),
)
_REPEATS = (2, 40, 1_000, 20_000)


def damage_bytes(chance: Random, data: bytes) -> bytes:
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        end = start + chance.choice((0, 0, 1, 1, 4, 30, len(data)))
        snippet = chance.choice(_SNIPPETS)
        replacement = chance.choice(
            (
                b"",
                snippet,
                snippet,
                chance.randbytes(chance.randint(1, 4)),
                (data[start:end][:8] or snippet[:8]) * chance.choice(_REPEATS),
            )
        )
        data = data[:start] + replacement + data[end:]
    return data


def damage_value(chance: Random, value: Any) -> Any:
    """A copy with one part replaced, dropped, added or buried in lists."""
    if value and isinstance(value, dict | list) and chance.random() < 0.9:
        copy = value.copy()
        place = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        draw = chance.random()
        if draw < 0.1:
            del copy[place]
        elif draw < 0.15 and isinstance(copy, dict):
            copy[str(chance.choice(_VALUES))] = copy[place]
        else:
            copy[place] = damage_value(chance, copy[place])
        return copy
    if chance.random() < 0.1:
        for _ in range(chance.choice((1, 30, 300))):
            value = [value]
        return value
    return chance.choice(_VALUES)
