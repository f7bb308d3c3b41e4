"""Looking into JSON whose shape the agent is free to change. A wrong type reads as empty."""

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


def count_at(value: Any, *keys: str) -> int:
    """A whole number, also where another tool has written it back as 12.0 or "12"."""
    found = value_at(value, *keys)
    if isinstance(found, str) and found.isdecimal() and len(found) < 13:
        return int(found)
    return int(found) if isinstance(found, int | float) and 0 < found < 10**12 else 0
