"""Looking into JSON whose shape the agent is free to change. A wrong type reads as empty."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any


def value_at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


# The next three do not call `value_at`: they run millions of times on a large session.
def text_at(value: Any, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def list_at(value: Any, *keys: str) -> list[Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, list) else []


def count_at(value: Any, *keys: str) -> int:
    """A whole number, also where another tool has written it back as 12.0 or "12"."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if type(value) is int or type(value) is float:
        return int(value) if 0 < value < 10**14 else 0
    return int(value) if isinstance(value, str) and value.isdecimal() and len(value) < 15 else 0


def texts_at(value: Any, *keys: str) -> list[str]:
    return [entry for entry in list_at(value, *keys) if isinstance(entry, str)]


def texts_in(value: Any, depth: int = 8) -> Iterator[str]:
    """Every string in it."""
    if isinstance(value, str):
        yield value
    elif depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner, depth - 1)


def objects_in(value: Any, depth: int = 8) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
    if depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            if isinstance(inner, dict | list):
                yield from objects_in(inner, depth - 1)


def time_at(value: Any, *keys: str) -> datetime | None:
    """From ISO 8601, or from milliseconds since 1970."""
    found = value_at(value, *keys)
    try:
        time = (
            datetime.fromisoformat(found)
            if isinstance(found, str)
            else datetime.fromtimestamp(found / 1000, UTC)
        )
    except ValueError, TypeError, OverflowError, OSError:
        return None
    if not 1971 < time.year < 3000:  # near the ends of the calendar, a change of zone overflows
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
