"""JSON with integers of any size. orjson alone rounds those past 64 bits, and cannot write them."""

import json
from typing import Any, Final

import orjson

# Searching the text's outline is six times as fast as a pattern, which cost more than the parsing.
_OUTLINE: Final = bytes.maketrans(b"123456789,[", b"000000000::")
_BEFORE_DIGITS: Final = b"- \t\r\n"
_LONG_NUMBER: Final = b":" + b"0" * 19
_NATIVE_INTEGERS: Final = range(-(2**63), 2**64)


def loads(data: bytes) -> Any:
    """Raises orjson.JSONDecodeError, which is a ValueError."""
    value = orjson.loads(data)
    if _LONG_NUMBER in data.translate(_OUTLINE, _BEFORE_DIGITS):
        try:
            return json.loads(data)
        except RecursionError:
            raise orjson.JSONDecodeError("nested too deeply", "", 0) from None
    return value


def dumps(value: object, option: int = 0) -> bytes:
    """Takes orjson's options. Raises orjson.JSONEncodeError."""
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError as error:
        if "64-bit" not in str(error):
            raise
    try:
        return orjson.dumps(_spelt_out(value), option=option)
    except (RecursionError, ValueError):
        raise orjson.JSONEncodeError("nested too deeply, or a number is too long") from None


def _spelt_out(value: object) -> object:
    if isinstance(value, dict):
        return {name: _spelt_out(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_spelt_out, value))
    if type(value) is int and value not in _NATIVE_INTEGERS:
        return orjson.Fragment(str(value))
    return value
