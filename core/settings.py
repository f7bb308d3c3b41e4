"""The user's settings file. docs/settings.md lists its keys."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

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


class AlertSettings(Struct, frozen=True):
    """None switches one off."""

    bell: bool = True
    compaction_near: Size | None = Size(share=0.85)  # of the size at which the client compacts
    calls_left: int | None = 5
    large_result: Size | None = Size(share=0.1)
    lost_instruction: bool = True
    contradiction: bool = True


class Settings(Struct, frozen=True):
    budgets: Mapping[Section, Size] = field(default_factory=dict)
    largest_result: Size = Size(8_000)
    windows: Mapping[str, int] = field(default_factory=dict)  # by a model's name or a pattern
    alerts: AlertSettings = AlertSettings()
    theme: str = "dark"
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by a binding's id
    commands: Mapping[str, str] = field(default_factory=dict)  # "judge" and "summarizer"

    def window_of(self, model: str | None) -> int | None:
        """The model's own name wins, and after it the longest pattern."""
        name = (model or "").lower()
        fitting = [key for key in self.windows if key == name or fnmatchcase(name, key)]
        best = max(fitting, key=lambda key: (key == name, len(key)), default=None)
        return self.windows[best] if best and name else None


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
    if not path.exists():
        return Settings()
    from inspector.core.settings_file import settings_from

    try:
        return settings_from(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise InspectorError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except OSError as error:
        raise InspectorError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InspectorError(f"{path}: {error}.") from None
