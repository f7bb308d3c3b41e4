"""The user's settings file. docs/settings.md lists its keys."""

import difflib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs
from msgspec import Struct, field

from inspector.core.errors import InspectorError
from inspector.core.model import Section

APP_NAME = "context-inspector"

_TOKENS = re.compile(r"(\d{1,3}(?:[,_]\d{3})+|\d{1,9}(?:\.\d+)?)\s*([km]?)", re.I)
_SHARE = re.compile(r"(\d{1,3}(?:\.\d+)?)\s*%")


class Size(Struct, frozen=True):
    """A number of tokens, or a share of the window."""

    tokens: int = 0
    share: float = 0.0

    def within(self, window: int | None) -> int | None:
        return self.tokens or (round(window * self.share) if window else None)


class Settings(Struct, frozen=True):
    budgets: Mapping[Section, Size] = field(default_factory=dict)
    largest_result: Size = Size(8_000)


def parse_tokens(text: str) -> int:
    match = _TOKENS.fullmatch(text.strip())
    if not match or ("." in text and not match[2]):
        raise ValueError(f"{text!r} is not a number of tokens, such as 200000 or 200k")
    scale = {"": 1, "k": 1_000, "m": 1_000_000}[match[2].lower()]
    if tokens := round(float(match[1].replace(",", "")) * scale):
        return tokens
    raise ValueError("it must be more than zero")


def parse_size(text: str) -> Size:
    share = _SHARE.fullmatch(text.strip())
    if share and not 0 < float(share[1]) <= 100:
        raise ValueError("a share must be more than 0% and at most 100%")
    return Size(share=float(share[1]) / 100) if share else Size(parse_tokens(text))


def settings_path() -> Path:
    return platformdirs.user_config_path(APP_NAME) / "settings.toml"


def load_settings() -> Settings:
    path = settings_path()
    if not path.is_file():
        return Settings()
    import tomllib

    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
        _check_keys(tables, ["budgets", "waste"], "")
        budgets = _sizes(tables, "budgets", list(Section))
        waste = _sizes(tables, "waste", ["largest_result"])
    except UnicodeDecodeError:
        raise InspectorError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except (ValueError, OSError) as error:
        raise InspectorError(f"{path}: {error}.") from None
    return Settings({Section(name): size for name, size in budgets.items()}, **waste)


def _sizes(tables: dict[str, Any], name: str, known: list[str]) -> dict[str, Size]:
    table, sizes = tables.get(name, {}), {}
    if not isinstance(table, dict):
        raise ValueError(f"{name} must be a table, written [{name}]")
    _check_keys(table, known, f"{name}.")
    for key, value in table.items():
        try:
            sizes[key] = parse_size(str(value))
        except ValueError as error:
            raise ValueError(f"{name}.{key}: {error}") from None
    return sizes


def _check_keys(table: dict[str, Any], known: list[str], prefix: str) -> None:
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key, known, 1)
            hint = f"the nearest is {close[0]}" if close else f"there are {', '.join(known)}"
            raise ValueError(f"there is no setting {prefix}{key}; {hint}")
