"""From the text of the settings file to `Settings`. Each complaint names its key."""

import difflib
import re
import shlex
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from inspector.core.model import Section
from inspector.core.settings import AlertSettings, Settings, Size, parse_size, parse_tokens

type Reader = Callable[[Any], Any]

_THEMES = ("dark", "light")
_SMALLEST_WINDOW = 1_000


def _size(value: object) -> Size:
    return parse_size(str(value))


def _window(value: object) -> int:
    if (tokens := parse_tokens(str(value))) < _SMALLEST_WINDOW:
        raise ValueError(f'{tokens} tokens is too small for a window; thousands are "{tokens}k"')
    return tokens


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("it must be true or false, without quotes")
    return value


def _count(value: object) -> int:
    if not (text := str(value)).isdecimal() or int(text) < 1:
        raise ValueError("it must be a whole number from 1, or false")
    return int(text)


def _theme(value: object) -> str:
    if (theme := str(value).lower()) not in _THEMES:
        raise ValueError(f"{value!r} is not a theme; there are {' and '.join(_THEMES)}")
    return theme


def _keys(value: object) -> tuple[str, ...]:
    keys = value if isinstance(value, list) else [value]
    if not keys or not all(isinstance(key, str) and key for key in keys):
        raise ValueError('it must be a key or a list of keys, such as "x" or ["x", "ctrl+x"]')
    return tuple(map(str, keys))


def _command(value: object) -> str:
    if not isinstance(value, str) or not shlex.split(value):
        raise ValueError('it must be a command in quotes, such as "llm -m local"')
    if "\N{NO-BREAK SPACE}" in value:  # as pasted from a web page; it would not divide the words
        raise ValueError("it has a no-break space; type a plain one")
    return value


def _alert(name: str, read: Reader) -> Reader:
    """True is the default threshold, and false is off."""
    default = getattr(AlertSettings(), name)
    return lambda value: (default if value else None) if isinstance(value, bool) else read(value)


_THRESHOLDS: dict[str, Reader] = {
    "compaction_near": _size,
    "calls_left": _count,
    "large_result": _size,
}
_FIXED: dict[str, dict[str, Reader]] = {
    "budgets": dict.fromkeys(Section, _size),
    "waste": {"largest_result": _size},
    "alerts": dict.fromkeys(("bell", "lost_instruction", "contradiction"), _switch)
    | {name: _alert(name, read) for name, read in _THRESHOLDS.items()},
    "commands": dict.fromkeys(("judge", "summarizer"), _command),
}
_OPEN: dict[str, Reader] = {"windows": _window, "keys": _keys}  # the user chooses their keys


def settings_from(text: str) -> Settings:
    """Raises ValueError."""
    document = _parsed(text)
    check_names(document, ["theme", *_FIXED, *_OPEN], "")
    tables = {name: _table(name, document.get(name, {})) for name in (*_FIXED, *_OPEN)}
    return Settings(
        budgets={Section(name): size for name, size in tables["budgets"].items()},
        windows={model.lower(): window for model, window in tables["windows"].items()},
        alerts=AlertSettings(**tables["alerts"]),
        theme=_read("theme", _theme, document.get("theme", Settings().theme)),
        keys=tables["keys"],
        commands=tables["commands"],
        **tables["waste"],
    )


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Escaped, a curly quote or a no-break space shows for what it is.
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        raise ValueError(f"{error} in {line[:80]!a}" if line else str(error)) from None


def check_names(names: Iterable[str], known: list[str], prefix: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"there is no setting {prefix}{name}; {_hint(name, known)}")


def _hint(name: str, known: list[str]) -> str:
    if home := next((table for table, keys in _FIXED.items() if name in keys), None):
        return f"{name} belongs under [{home}]"
    close = difflib.get_close_matches(name, known, 1)
    return f"the nearest is {close[0]}" if close else f"there are {', '.join(known)}"


def _table(name: str, table: object) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, written [{name}]")
    values = dict(_undotted(table))
    if "theme" in values:
        raise ValueError(f"theme is under [{name}], but belongs above the first table")
    readers = _FIXED.get(name) or dict.fromkeys(values, _OPEN[name])
    check_names(values, list(readers), f"{name}.")
    return {key: _read(f"{name}.{key}", readers[key], value) for key, value in values.items()}


def _undotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """To TOML, `gpt-5.5 = 1` without quotes is a table named gpt-5."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _undotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _read[T](name: str, read: Callable[[Any], T], value: object) -> T:
    try:
        return read(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
