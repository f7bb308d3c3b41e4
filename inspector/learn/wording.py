"""The course's own words and the explanations behind `?`, in each language."""

import os
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}

type Translated = Mapping[str, str]  # by language


def locale_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    language = next(filter(None, names), "")[:2]
    return language if language in LANGUAGES else "en"


def pick(text: Translated, language: str) -> str:
    return text.get(language) or text.get("en") or next(iter(text.values()))


@cache
def table(name: str) -> dict[str, Translated]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


def say(key: str, language: str, **values: object) -> str:
    return pick(table("wording")[key], language).format(**values)
