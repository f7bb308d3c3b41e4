"""What a shell command line runs and reads. Lines are only parsed, never run."""

import posixpath
import re
import shlex
from dataclasses import dataclass
from functools import lru_cache

from inspector.core import paths
from inspector.core.facts import Fact, FileRead, Listing
from inspector.core.text import split_lines

_LONGEST_LINE = 4_000
_OPERATORS = "();<>|&\n"
_HERE_DOCUMENT = re.compile(r"<<-?\s*(['\"]?)(\w+)\1([^\n]*)\n.*?(?:^\s*\2$|\Z)", re.S | re.M)
_PREFIX = re.compile(r"\w+=.*|sudo|env|time|nohup|exec|then|do|else|!|\{", re.S)
_RETRIEVAL = re.compile(
    r"\s*(?:cd [^&;]{1,300}(?:&&|;)\s*)?"
    r"(?:(cat|head|ls|sed -n)|tail|nl|bat|tree|find|fd|grep|rg|git grep)(?=\s|$)(?!\s*(?:>|<<))"
)
_RANGE = re.compile(r"(\d{1,9})(?:,\d+)?p")


@dataclass(frozen=True, slots=True)
class Invocation:
    words: tuple[str, ...]
    folder: str


@lru_cache(maxsize=8192)
def invocations(line: str, folder: str = "") -> tuple[Invocation, ...]:
    """Each program that `line` starts, and where. Quoted text and here-documents start none."""
    line = _HERE_DOCUMENT.sub(r"\3", line[:_LONGEST_LINE]).replace("\\\n", " ")
    lexer = shlex.shlex(line, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    groups: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip(_OPERATORS) and not set(word) & set("<>"):
                groups.append([])
            elif groups[-1] or not _PREFIX.fullmatch(word):
                groups[-1].append(word)
    except ValueError:  # an open quote: what came before it still stands
        pass
    found = []
    for words in filter(None, groups):
        if words[0] == "cd" and len(words) == 2:
            folder = paths.normalise(words[1], folder)
        elif not words[0].startswith("#"):
            found.append(Invocation((posixpath.basename(words[0]), *words[1:]), folder))
    return tuple(found)


def line_of(words: list[str]) -> str:
    """The line behind an argument list, which is usually a shell and its script."""
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc") else shlex.join(words)


def is_retrieval(line: str) -> bool:
    """Whether the command's purpose is to read, list or search files."""
    return _RETRIEVAL.match(line) is not None


def shown_by(line: str, folder: str, output: str) -> tuple[Fact, ...]:
    """What `output` shows of the disk, if it is certain to be one file's lines or one listing."""
    match = _RETRIEVAL.match(line)
    if not match or not match[1] or set(line) & set("*?$~{`<>"):
        return ()
    started = invocations(line, folder)
    if len(started) != 1:
        return ()
    folder, lines = started[0].folder, tuple(split_lines(output))
    match started[0].words:
        case ("cat", path) if not path.startswith("-"):
            return (FileRead(paths.normalise(path, folder), lines, whole=True),)
        case ("head", path) | ("head", "-n", _, path):
            return (FileRead(paths.normalise(path, folder), lines),)
        case ("head", count, path) if re.fullmatch(r"-n?\d+", count):
            return (FileRead(paths.normalise(path, folder), lines),)
        case ("sed", "-n", script, path) if span := _RANGE.fullmatch(script):
            return (FileRead(paths.normalise(path, folder), lines, int(span[1])),)
        case ("ls", *arguments):
            targets = [word for word in arguments if not word.startswith("-")] or ["."]
            if len(targets) == 1 and not any("R" in word for word in arguments if word[:1] == "-"):
                names = tuple(row.split()[-1].rstrip("/*") for row in lines if row.strip())
                return (Listing(paths.normalise(targets[0], folder), names),)
    return ()
