"""The names in a text. With them a model can search for what it no longer has, or read it again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from inspector.core.facts import FileRead
from inspector.core.model import Item, facts_of
from inspector.core.reducers.outline import Outline

_WORD = re.compile(r"[A-Za-z_][\w./-]{3,}+", re.A)
_IS_CODE = re.compile(r"[a-z\d][A-Z]|[A-Za-z\d][_./][A-Za-z]|[A-Z]\d{3}")
_IS_RANDOM = re.compile(r"\d[A-Za-z]+\d+[A-Za-z]+\d")  # a hash, an id or a key
_LONGEST_NAME, _LONGEST_TEXT = 80, 200_000
_CHARACTERS_PER_TOKEN = 3


def names_of(item: Item) -> Counter[str]:
    """Paths, identifiers and error codes, in the order in which they come. No plain words."""
    names = Counter[str]()
    for word, count in Counter(_WORD.findall(item.text, 0, _LONGEST_TEXT)).items():
        if len(word) <= _LONGEST_NAME and _IS_CODE.search(word) and not _IS_RANDOM.search(word):
            names[word.rstrip("./-")] += count
    return names


def definitions_of(item: Item) -> dict[str, int]:
    """The line on which a file that was read defines each name."""
    lines: dict[str, int] = {}
    for _, read in facts_of([item], FileRead):
        for at, name in Outline(read.lines).definitions() if read.first_line > 0 else ():
            lines.setdefault(name, read.first_line + at)
    return lines


def best_of(worth: Mapping[str, float], limit: int) -> Iterator[str]:
    """As many as fit in about `limit` tokens."""
    room = limit * _CHARACTERS_PER_TOKEN
    for name in sorted(worth, key=lambda name: -worth[name] / (len(name) + 20)):
        if (room := room - len(name) - 1) < 0:
            return
        yield name


def spelt(names: Iterable[str], lines: Mapping[str, int]) -> str:
    return " ".join(f"{name}:{lines[name]}" if name in lines else name for name in names)
