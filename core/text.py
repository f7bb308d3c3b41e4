"""Short forms of text and numbers, for labels and messages."""

import json
import re
from collections.abc import Sequence
from datetime import timedelta

_SURROGATE = re.compile("[\ud800-\udfff]")
_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))


def one_line(text: str, limit: int = 160) -> str:
    line = " ".join(text.lstrip()[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def split_lines(text: str) -> list[str]:
    """Lines as an editor numbers them; `str.splitlines` also breaks at form feeds and U+2028."""
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def compact_json(value: object, sort_keys: bool = False) -> str:
    """JSON as JavaScript writes it: no spaces, and only lone surrogates escaped."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys)
    return _SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """ "a, b, c and 9 more"."""
    rest = len(names) - most
    return ", ".join(names) if rest <= 0 else f"{', '.join(names[:most])} and {rest:,} more"


def abbreviate(tokens: int) -> str:
    """950, 3.4k, 106k, 1.2M."""
    if tokens < 1_000:
        return str(tokens)
    value, unit = (tokens / 1e6, "M") if tokens >= 999_500 else (tokens / 1e3, "k")
    return f"{value:.{1 if value < 10 else 0}f}".removesuffix(".0") + unit


def duration(span: timedelta) -> str:
    seconds = max(0, int(span.total_seconds()))
    unit, size = next((pair for pair in _UNITS if seconds >= pair[1]), _UNITS[-1])
    return plural(seconds // size, unit)
