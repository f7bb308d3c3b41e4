"""Looking into JSON whose shape the agent is free to change. A wrong type reads as empty."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any


def value_at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str:
    found = value_at(value, *keys)
    return found if isinstance(found, str) else ""


def list_at(value: Any, *keys: str) -> list[Any]:
    found = value_at(value, *keys)
    return found if isinstance(found, list) else []


def texts_at(value: Any, *keys: str) -> list[str]:
    return [entry for entry in list_at(value, *keys) if isinstance(entry, str)]


def texts_in(value: Any, depth: int = 8) -> Iterator[str]:
    """Every string in it."""
    if isinstance(value, str):
        yield value
    elif depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner, depth - 1)


def count_at(value: Any, *keys: str) -> int:
    """A whole number, also where another tool has written it back as 12.0 or "12"."""
    found = value_at(value, *keys)
    if isinstance(found, str) and found.isdecimal() and len(found) < 15:
        return int(found)
    return int(found) if isinstance(found, int | float) and 0 < found < 10**14 else 0


def time_at(value: Any, *keys: str) -> datetime | None:
    """From ISO 8601, or from milliseconds since 1970."""
    found = value_at(value, *keys)
    try:
        time = (
            datetime.fromisoformat(found)
            if isinstance(found, str)
            else datetime.fromtimestamp(found / 1000, UTC)
        )
    except (ValueError, TypeError, OverflowError, OSError):
        return None
    # Near the ends of the calendar, a change of time zone overflows.
    return time.replace(tzinfo=time.tzinfo or UTC) if 1971 < time.year < 3000 else None
