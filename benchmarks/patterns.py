"""Time every regular expression in the package on text that is made to slow it down.

    python -m benchmarks.patterns [WORD]

Patterns are found as the modules are imported, and in the source for those that are written inside
a call. Each is given repeats of its own pieces, then ten times as much, by the methods that the
source calls on it. Exit status 1: one took far more than ten times as long.
"""

import ast
import importlib
import pkgutil
import re
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from re import _parser
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

import inspector

SMALL, LARGE = 2_000, 20_000  # characters
WORST_GROWTH, NOTICEABLE, PATIENCE = 30, 0.02, 0.5  # times; seconds; seconds
_ONLY_MATCHED = ("core.reducers.",)  # tables of patterns, which are tried at the start of a line
_METHODS = {"match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split"}
_FUNCTIONS = {f"re.{method}" for method in _METHODS}
_FILLERS = (" ", "\n", "a", "A", "1", ".", "-", "/", "a ", "a.", "1.", "好")


class Use(NamedTuple):
    name: str
    pattern: re.Pattern[Any]
    method: str  # match, fullmatch or findall


def uses() -> Iterator[Use]:
    names = [found.name for found in pkgutil.walk_packages(inspector.__path__, "inspector.")]
    modules = [importlib.import_module(name) for name in names if not name.endswith("__main__")]
    methods: dict[re.Pattern[Any], set[str]] = {}
    titles: dict[re.Pattern[Any], str] = {}
    for module in modules:
        title = module.__name__.removeprefix("inspector.")
        for name, value in vars(module).items():
            for pattern in _patterns_in(value):
                titles.setdefault(pattern, f"{title}.{name}")
        for source, pattern, method in _calls_in(module):
            titles.setdefault(pattern, f"{title}.{source[:40]}")
            methods.setdefault(pattern, set()).add(method if "match" in method else "findall")
    for pattern, title in titles.items():
        assumed = "match" if title.startswith(_ONLY_MATCHED) else "findall"
        yield from (Use(title, pattern, how) for how in sorted(methods.get(pattern, [assumed])))


def _patterns_in(value: object, depth: int = 3) -> Iterator[re.Pattern[Any]]:
    if isinstance(value, re.Pattern):
        yield value
    elif depth and isinstance(value, dict | list | tuple):
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _patterns_in(inner, depth - 1)
    elif depth and isinstance(value, Struct):
        yield from _patterns_in(astuple(value), depth - 1)


def _calls_in(module: Any) -> Iterator[tuple[str, re.Pattern[Any], str]]:
    """`PATTERN.method` and `re.method(pattern, …)`, where the module's own names tell which."""
    for node in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8"))):
        with suppress(NameError, AttributeError, TypeError):
            if isinstance(node, ast.Attribute) and node.attr in _METHODS:
                is_name = isinstance(node.value, ast.Name | ast.Attribute)
                source = ast.unparse(node.value)
                if is_name and isinstance(found := eval(source, vars(module)), re.Pattern):
                    yield source, found, node.attr
            elif isinstance(node, ast.Call) and ast.unparse(node.func) in _FUNCTIONS:
                source, *rest = map(ast.unparse, (*node.args, *node.keywords))
                flags = [word.removeprefix("flags=") for word in rest if _is_flag(word)]
                given = eval(f"({source}, {'|'.join(flags) or 0})", vars(module))
                yield source, re.compile(*given), node.func.attr


def _is_flag(source: str) -> bool:
    return re.match(r"(?:flags=)?re\.[A-Z]", source) is not None


def _beginnings(nodes: Any, before: str = "") -> Iterator[tuple[str, str]]:
    """For each repeat: a text that leads up to it, and one that it consumes."""
    for kind, detail in nodes:
        if kind.name.endswith("_REPEAT"):
            yield before, _example(detail[2])
        for inner in _branches(kind, detail)[:40]:
            yield from _beginnings(inner, before)
        before += _example([(kind, detail)])


def _branches(kind: Any, detail: Any) -> list[Any]:
    if kind.name == "BRANCH":
        return detail[1]
    if kind.name == "ATOMIC_GROUP":
        return [detail]
    is_group = kind.name.endswith("_REPEAT") or kind.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT")
    return [detail[-1]] if is_group else []


def _example(nodes: Any) -> str:
    text = ""
    for kind, detail in nodes:
        if kind.name == "LITERAL":
            text += chr(detail)
        elif kind.name == "RANGE":
            text += chr(detail[0])
        elif kind.name == "CATEGORY":
            text += {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " "}.get(detail.name, "a")
        elif kind.name in ("ANY", "NOT_LITERAL", "NEGATE"):
            text += "a"
        elif kind.name == "IN":
            text += _example(detail[:1])
        elif kind.name.endswith("_REPEAT"):
            text += _example(detail[2]) * detail[0]
        elif not kind.name.startswith("ASSERT"):
            text += "".join(map(_example, _branches(kind, detail)[:1]))
    return text


def attacks(pattern: re.Pattern[Any]) -> list[tuple[str, str]]:
    """Each is a start, and what is then repeated."""
    found = set(_beginnings(_parser.parse(pattern.pattern, pattern.flags)))
    starts = {"", *(start for start, _ in found)}
    found |= {("", f"{start}{piece}{gap}") for start, piece in found for gap in ("", " ", "\n")}
    found |= {*product(starts, _FILLERS), *(("", start) for start in starts)}
    return sorted(attack for attack in found if attack[1])


def seconds(use: Use, attack: tuple[str, str], size: int) -> float:
    text = attack[0] + attack[1] * (size // len(attack[1])) + "\0!"
    subject = text.encode() if isinstance(use.pattern.pattern, bytes) else text
    start = time.process_time()
    with suppress(TimeoutError):
        signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
        getattr(use.pattern, use.method)(subject)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def _give_up(*_: object) -> None:
    raise TimeoutError


def main(word: str = "") -> int:
    signal.signal(signal.SIGVTALRM, _give_up)
    found, faults = [use for use in uses() if word in use.name], 0
    for use in found:
        worst = (0.0, ("", " "))
        for attack in attacks(use.pattern):
            if (worst := max(worst, (seconds(use, attack, SMALL), attack)))[0] >= PATIENCE:
                break
        small, attack = worst
        large = seconds(use, attack, LARGE)
        if large < NOTICEABLE or large < min(PATIENCE, WORST_GROWTH * small):
            continue
        faults += 1
        print(f"SLOW {use.name}.{use.method}: {small:.3f} s, {large:.3f} s on {attack}")
    print(f"{len(found)} uses of patterns; {faults} grow faster than their input")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
