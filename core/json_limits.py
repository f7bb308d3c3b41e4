"""How large and how deep one JSON value may be. docs/limits.md gives the reasons."""

import json
from typing import Any

import msgspec

LARGEST_RECORD = 128_000_000  # bytes
DEEPEST = 200  # levels; code that walks a record recurses, and Python allows a thousand frames
MOST_VALUES = 5_000_000  # an empty object takes 3 bytes in the file and 72 in memory

TOO_LARGE = f"larger than {LARGEST_RECORD // 10**6} MB"
_TOO_DEEP = f"nested more than {DEEPEST} levels deep"
_TOO_MANY = f"made of more than {MOST_VALUES:,} values"
_PIECE = 1 << 20
_SHORT = 8_000  # bytes


class BeyondLimitError(ValueError):
    """Its message completes "It is …"."""


def load(text: bytes | str) -> Any:
    """`json.loads`, within the limits."""
    if len(text) > LARGEST_RECORD:
        raise BeyondLimitError(TOO_LARGE)
    if len(text) > MOST_VALUES and _has_too_many_values(text):
        raise BeyondLimitError(_TOO_MANY)
    try:
        value = _parse(text)
    except RecursionError:
        raise BeyondLimitError(_TOO_DEEP) from None
    if _may_be_too_deep(text) and _is_too_deep(value):
        raise BeyondLimitError(_TOO_DEEP)
    return value


def _parse(text: bytes | str) -> Any:
    try:
        return msgspec.json.decode(text)
    except ValueError:  # msgspec refuses half a surrogate pair, which JavaScript writes
        return json.loads(text)


def _may_be_too_deep(text: bytes | str) -> bool:
    """Counting brackets is quicker than walking a short record, and slower for a long one."""
    if isinstance(text, str) or len(text) > _SHORT:
        return True
    return text.count(b"{") + text.count(b"[") > DEEPEST


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(DEEPEST):
        if not level:
            return False
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) is dict or type(inner) is list
        ]
    return bool(level)


def _has_too_many_values(text: bytes | str) -> bool:
    """Told without parsing, from the commas and brackets outside strings."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if sum(map(data.count, b",[{")) <= MOST_VALUES:
        return False
    data, count, in_string = data.replace(b"\\\\", b"").replace(b'\\"', b""), 0, 0
    for start in range(0, len(data), _PIECE):
        parts = data[start : start + _PIECE].split(b'"')
        count += sum(map(b"".join(parts[in_string::2]).count, b",[{"))
        in_string = (in_string + len(parts) - 1) % 2
        if count > MOST_VALUES:
            return True
    return False
