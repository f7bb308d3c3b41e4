"""What the results of Claude Code's tools show of the disk."""

import re
from typing import Any

from inspector.core import shell
from inspector.core.clients.common.tools import command_of, path_of, purpose_of
from inspector.core.facts import Fact, FileRead, Unchanged, Withheld
from inspector.core.loose import count_at, text_at, texts_in, value_at
from inspector.core.text import split_lines
from inspector.core.wire.parts import Part

SUBAGENT_TOOLS = ("Agent", "Task")

_NUMBERED_LINE = re.compile(r"^ *(\d{1,9})(?:[\t→](.*)|$)", re.M)
_LONGEST_LINE = 2_000
_CLEARED = "[Old tool result content cleared]"
_UNCHANGED = re.compile(r"(?:Wasted call\W+f|F)ile unchanged since")
_NOT_THE_WHOLE_OUTPUT = re.compile(
    r"\A<persisted-output>|\A\(Bash completed with no|(?:lines|characters) truncated\] \.\.\."
    r"|\nShell cwd was reset|\ACommand running in background|<system-reminder>"
)


def disk_shown(call: Part, folder: str, text: str, details: Any) -> tuple[Fact, ...]:
    """For a call that succeeded. `details` is the client's own record of the result."""
    if text == _CLEARED:
        return ()
    if (command := command_of(call, folder)) and shell.is_retrieval(command.line):
        is_whole = not _NOT_THE_WHOLE_OUTPUT.search(text)
        return shell.shown_by(command.line, folder, text) if is_whole else ()
    if purpose_of(call) != "read":
        return ()
    path = path_of(call, folder)
    if text_at(details, "type") == "file_unchanged" or _UNCHANGED.match(text):
        return (Unchanged(path),)
    if text_at(details, "type"):
        return read_from(path, details)
    numbered = _NUMBERED_LINE.findall(text.partition("\n<system-reminder>")[0])
    if not numbered:
        return ()
    lines = tuple(split_lines("\n".join(line for _, line in numbered)))
    return (FileRead(path, lines, int(numbered[0][0]), line_limit=_LONGEST_LINE),)


def withheld(text: str, details: Any) -> tuple[Fact, ...]:
    """The client's own record keeps what it cleared from a result, and may keep what it cut."""
    if text != _CLEARED and " truncated] ..." not in text:
        return ()
    return (Withheld("\n".join(texts_in(details)), is_cleared=text == _CLEARED),)


def read_from(path: str, details: Any) -> tuple[Fact, ...]:
    """From the client's own record of a read, which an @ mention has too."""
    file = value_at(details, "file")
    start, shown, total = (count_at(file, key) for key in ("startLine", "numLines", "totalLines"))
    if text_at(details, "type") != "text" or not isinstance(value_at(file, "content"), str):
        return ()
    lines = tuple(split_lines(text_at(file, "content")))
    return (FileRead(path, lines, max(1, start), start <= 1 and shown == total, _LONGEST_LINE),)
