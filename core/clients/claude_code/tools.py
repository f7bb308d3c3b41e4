"""What Claude Code's tool calls mean."""

import re
from typing import Any

from inspector.core import paths, shell
from inspector.core.facts import Command, Fact, FileEdit, FileRead, FileWrite, TodoList
from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Json, Section
from inspector.core.text import one_line, split_lines

SUBAGENT_TOOLS = ("Agent", "Task")

_RETRIEVING = ("Read", "NotebookRead", "Grep", "Glob", "LS", "WebFetch", "WebSearch")
_PATH_KEYS = ("file_path", "notebook_path", "path")
_SUBJECT_KEYS = ("command", "pattern", "url", "query", "skill", "subject", "description")
_NUMBERED_LINE = re.compile(r"^ *(\d{1,9})(?:[\t→](.*)|$)", re.M)
_LONGEST_LINE = 2_000
_NOT_THE_WHOLE_OUTPUT = re.compile(
    r"\A<persisted-output>|\A\(Bash completed with no|(?:lines|characters) truncated\] \.\.\."
    r"|\nShell cwd was reset|\ACommand running in background|<system-reminder>"
)


def label_of(call: Json, project: str) -> str:
    arguments = call.get("input")
    subject = _first(arguments, _SUBJECT_KEYS)
    if not subject and (path := _first(arguments, _PATH_KEYS)):
        subject = paths.shorten(paths.normalise(path, project), project)
    return one_line(f"{text_at(call, 'name')} {subject[:600]}")


def section_of(call: Json) -> Section:
    """The section of the call's result."""
    name = text_at(call, "name")
    if name in _RETRIEVING or (name == "Bash" and shell.is_retrieval(_command(call))):
        return Section.RETRIEVED
    return Section.TOOLS if name == "ToolSearch" else Section.TOOL_RESULTS


def facts_of_call(call: Json, folder: str) -> tuple[Fact, ...]:
    match call.get("name"):
        case "Bash":
            return (Command(_command(call), folder),)
        case "TodoWrite":
            todos = list_at(call, "input", "todos")
            lines = (f"[{text_at(todo, 'status')}] {text_at(todo, 'content')}" for todo in todos)
            return (TodoList("\n".join(lines)),)
    return ()


def changes_made(call: Json, folder: str) -> tuple[Fact, ...]:
    """What a call that succeeded did to files."""
    arguments = call.get("input")
    path = paths.normalise(_first(arguments, _PATH_KEYS), folder)
    match call.get("name"):
        case "Edit" | "MultiEdit":
            return tuple(
                FileEdit(
                    path,
                    text_at(edit, "old_string"),
                    text_at(edit, "new_string"),
                    value_at(edit, "replace_all") is True,
                )
                for edit in list_at(arguments, "edits") or [arguments]
            )
        case "Write":
            return (FileWrite(path, text_at(arguments, "content")),)
    return ()


def disk_shown(call: Json, folder: str, text: str, details: Any) -> tuple[Fact, ...]:
    """What the result of a call that succeeded shows of the disk."""
    arguments = call.get("input")
    if call.get("name") == "Bash" and shell.is_retrieval(line := _command(call)):
        return () if _NOT_THE_WHOLE_OUTPUT.search(text) else shell.shown_by(line, folder, text)
    if call.get("name") != "Read":
        return ()
    path = paths.normalise(text_at(arguments, "file_path"), folder)
    if text_at(details, "type"):
        return read_from(path, details)
    numbered = _NUMBERED_LINE.findall(text.partition("\n<system-reminder>")[0])
    if not numbered:
        return ()
    lines = tuple(split_lines("\n".join(line for _, line in numbered)))
    return (FileRead(path, lines, int(numbered[0][0]), line_limit=_LONGEST_LINE),)


def read_from(path: str, details: Any) -> tuple[Fact, ...]:
    """From the client's own record of a read, which an @ mention has too."""
    file = value_at(details, "file")
    start, shown, total = (count_at(file, key) for key in ("startLine", "numLines", "totalLines"))
    if text_at(details, "type") != "text" or not isinstance(value_at(file, "content"), str):
        return ()
    lines = tuple(split_lines(text_at(file, "content")))
    return (FileRead(path, lines, max(1, start), start <= 1 and shown == total, _LONGEST_LINE),)


def _command(call: Json) -> str:
    return text_at(call, "input", "command")


def _first(arguments: Any, keys: tuple[str, ...]) -> str:
    return next(filter(None, (text_at(arguments, key) for key in keys)), "")
