"""What a shell command line runs and reads. Lines are only parsed, never run."""

import posixpath
import re
import shlex
from functools import lru_cache

from msgspec import Struct

from inspector.core import paths
from inspector.core.facts import Fact, FileRead, Listing, Search
from inspector.core.text import split_lines

LINES_KEPT = 32_768  # more than a context has, or each pass over it would parse them all again

_LONGEST_LINE = 4_000
_OPERATORS = "();<>|&\n"
_HERE_DOCUMENT = re.compile(
    r"<<-?\s*(['\"]?)(\w++)\1([^\n]{0,500}+)\n.*?(?:^[ \t]*\2$|\Z)", re.S | re.M
)
_PREFIX = re.compile(r"\w+=.*|sudo|env|time|nohup|exec|then|do|else|!|\{", re.S)
_CHANGE_OF_FOLDER = r"\s*(?:cd [^&;]{1,300}(?:&&|;)\s*)?"
_RETRIEVAL = re.compile(
    rf"{_CHANGE_OF_FOLDER}(?:(cat|head|tail|nl|ls|sed -n)|bat|tree|(find|fd|grep|rg|git grep))"
    r"(?=\s|$)(?!\s*(?:>|<<))"
)
_QUIET = re.compile(r" 2> ?(?:&1|/dev/null)")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_RANGE = re.compile(r"(\d{1,9})(?:,\d+)?p")
_COUNT = re.compile(r"-n? ?\d+|")
_LINE_NUMBER = re.compile(r"\A *\d+\t?")
_LONG_ROW = re.compile(r"[-dl][-rwxsStT]{9}\S? +(?:\S+ +){7}(.+?)(?: -> .*)?")


class Invocation(Struct, frozen=True):
    words: tuple[str, ...]
    folder: str


@lru_cache(maxsize=LINES_KEPT)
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


def searched_by(line: str, folder: str) -> tuple[Search, ...]:
    """For a search whose lines reach the output as they are."""
    match = _RETRIEVAL.match(line)
    stages = _pipeline(line, folder) if match and match[2] else ()
    if not stages or any(
        stage.words[0] not in ("head", "tail", "grep", "sort") for stage in stages[1:]
    ):
        return ()
    words, folder = stages[0].words, stages[0].folder
    if {"-exec", "-printf", "--replace"}.intersection(words) or words[:2] == ("rg", "-r"):
        return ()
    named = [word for word in words[1:] if not word.startswith("-")]
    return (Search(folder, paths.normalise(named[1], folder) if len(named) == 2 else ""),)


def shown_by(line: str, folder: str, output: str) -> tuple[Fact, ...]:
    """What `output` shows of the disk, if it is certain to be one file's lines or one listing."""
    match = _RETRIEVAL.match(line)
    stages = _pipeline(line, folder) if match and match[1] and not set(line) & set("*?~{") else ()
    if not stages or len(stages) > 2:
        return ()
    (program, *arguments), folder = stages[0].words, stages[0].folder
    lines = tuple(split_lines(output))
    if output.startswith(f"{program}: ") or not lines:  # a pipe hides the exit status
        return ()
    if program == "ls":
        return _listing(arguments, folder, lines) if len(stages) == 1 else ()
    if not arguments or arguments[-1].startswith("-"):
        return ()
    path, words = paths.normalise(arguments[-1], folder), stages[0].words[:-1]
    if words in (("cat", "-n"), ("nl", "-ba")):
        words, lines = ("cat",), tuple(_LINE_NUMBER.sub("", row, 1) for row in lines)
    if words == ("cat",) and len(stages) == 1:
        return (FileRead(path, lines, whole=True),)
    if len(stages) == 2:
        words = stages[1].words if words == ("cat",) else ()
    match words:
        case ("head" | "tail" as end, *count) if _COUNT.fullmatch(" ".join(count)):
            return (FileRead(path, lines, 1 if end == "head" else -len(lines)),)
        case ("sed", "-n", script) if span := _RANGE.fullmatch(script):
            return (FileRead(path, lines, int(span[1])),)
    return ()


def _pipeline(line: str, folder: str) -> tuple[Invocation, ...]:
    """Its stages, if after a `cd` the line is one plain pipeline."""
    line = _QUIET.sub("", line[:_LONGEST_LINE])
    bare = _QUOTED.sub("", re.sub(_CHANGE_OF_FOLDER, "", line, count=1)).strip()
    is_plain = not set(bare) & set(";&\n$`<>") and "||" not in bare and not re.search(r"\$\w", line)
    return invocations(line, folder) if is_plain else ()


def _listing(arguments: list[str], folder: str, rows: tuple[str, ...]) -> tuple[Fact, ...]:
    targets = [word for word in arguments if not word.startswith("-")] or ["."]
    options = set("".join(word for word in arguments if word.startswith("-")))
    if len(targets) > 1 or not options <= set("-laAh1trSFp"):
        return ()
    if "l" in options:
        found = [_LONG_ROW.fullmatch(row) for row in rows if not row.startswith("total ")]
        rows = tuple(row[1] for row in found if row) if all(found) else ()
    names = tuple(row.rstrip("/*@") for row in rows if row.strip("./"))
    # A terminal gets several names on a line, and quotes around odd ones.
    is_clear = not any(re.search(r"\t|  |^['\"]|\x1b", name) for name in names)
    if not is_clear:
        names = tuple(
            name for row in names for name in row.split() if re.fullmatch(r"[\w.-]+", name)
        )
    return (Listing(paths.normalise(targets[0], folder), names, is_clear),) if names else ()
