"""What a tool call means. Agents name their tools differently, but along a few conventions."""

import re
from collections.abc import Iterator
from typing import Any

from inspector.core import paths, shell
from inspector.core.facts import (
    Command,
    Fact,
    FileEdit,
    FileWrite,
    Proposal,
    Search,
    TodoList,
    UserWords,
    Withheld,
)
from inspector.core.loose import list_at, text_at, texts_at, value_at
from inspector.core.model import Section
from inspector.core.text import one_line, split_lines
from inspector.core.wire.parts import Part

# Names are compared in lower case, without underscores.
_PURPOSES = {
    "read": "read readfile",
    "search": "grep grepsearch searchfilecontent glob find",
    "fetch": "notebookread readmanyfiles viewimage ls list listdirectory webfetch websearch "
    "googlewebsearch codesearch",
    "shell": "bash shell localshell shellcommand execcommand runshellcommand",
    "edit": "edit multiedit editfile replace",
    "write": "write writefile",
    "patch": "applypatch patch",
    "todo": "todowrite writetodos updateplan",
    "propose": "exitplanmode",
    "load": "toolsearch",
    "ask": "askuserquestion askuser question requestuserinput",
}
_PURPOSE = {name: purpose for purpose, names in _PURPOSES.items() for name in names.split()}
_PATH_KEYS = ("file_path", "filePath", "absolute_path", "notebook_path", "path", "dir_path")
_SUBJECT_KEYS = (
    "pattern",
    "url",
    "query",
    "skill",
    "subject",
    "description",
    "task_name",
    "agent_name",
)
_REFUSAL = re.compile(r"The user .{0,400}?(?:the user said|following feedback):\s*(.+)", re.S)
SIDE_FILE_WORDS = "ull output"
_SIDE_FILE = re.compile(rf"{SIDE_FILE_WORDS}(?: saved to| available at| see)?: ([^\n\]]+)")
_MARKER_REACH = 500  # characters from either end of a result
_PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.M)


def purpose_of(call: Part) -> str:
    return _PURPOSE.get(call.name.lower().replace("_", ""), "")


def path_of(call: Part, folder: str) -> str:
    return paths.normalise(_first(call.arguments, *_PATH_KEYS), folder)


def command_of(call: Part, folder: str) -> Command | None:
    if purpose_of(call) != "shell":
        return None
    line = _first(call.arguments, "command", "cmd") or shell.line_of(
        texts_at(call.arguments, "command")
    )
    return Command(
        line, paths.normalise(_first(call.arguments, "workdir", "dir_path"), folder) or folder
    )


def label_of(call: Part, project: str) -> str:
    if command := command_of(call, project):
        subject = command.line
    elif purpose_of(call) == "patch":
        subject = " ".join(name for _, name in _PATCHED_FILE.findall(_patch(call)))
    else:
        subject = _first(call.arguments, *_SUBJECT_KEYS) or paths.shorten(
            path_of(call, project), project
        )
    return one_line(f"{call.name} {(subject or text_at(call.arguments))[:600]}")


def section_of(call: Part) -> Section:
    """The section of the call's result."""
    purpose, command = purpose_of(call), command_of(call, "")
    if purpose in ("read", "search", "fetch") or (command and shell.is_retrieval(command.line)):
        return Section.RETRIEVED
    return Section.TOOLS if purpose == "load" else Section.TOOL_RESULTS


def facts_of_call(call: Part, folder: str) -> tuple[Fact, ...]:
    if purpose_of(call) == "todo":
        todos = list_at(call.arguments, "todos") or list_at(call.arguments, "plan")
        lines = (
            f"[{text_at(t, 'status')}] {_first(t, 'content', 'description', 'step')}" for t in todos
        )
        return (TodoList("\n".join(lines)),)
    if purpose_of(call) == "propose" and (plan := text_at(call.arguments, "plan")):
        return (Proposal(plan),)
    return (command,) if (command := command_of(call, folder)) else ()


def changes_made(call: Part, folder: str) -> tuple[Fact, ...]:
    """What a call that succeeded did to files."""
    match purpose_of(call):
        case "edit":
            return tuple(
                FileEdit(
                    path_of(call, folder),
                    _first(edit, "old_string", "oldString", "oldText"),
                    _first(edit, "new_string", "newString", "newText"),
                    any(
                        value_at(edit, key) is True
                        for key in ("replace_all", "replaceAll", "allow_multiple")
                    ),
                )
                for edit in list_at(call.arguments, "edits") or [call.arguments]
            )
        case "write":
            return (FileWrite(path_of(call, folder), text_at(call.arguments, "content")),)
        case "patch":
            return tuple(_patched(_patch(call), folder))
    return ()


def facts_of_result(call: Part, result: str, failed: bool, folder: str) -> Iterator[Fact]:
    """What the text of a result tells, in the ways that the agents have in common."""
    purpose = purpose_of(call)
    # The user also speaks through results: by answering a question, or in refusing a call.
    if failed and (said := _REFUSAL.match(result)):
        yield UserWords(said[1])
    elif purpose == "ask" and not failed:
        yield UserWords(result)
    elif purpose == "search" and not failed:
        yield Search(folder, path_of(call, folder))
    elif command := command_of(call, folder):
        yield from shell.searched_by(command.line, command.folder)
    yield from side_file_of(result)


def side_file_of(result: str) -> Iterator[Withheld]:
    """The file in which a client put a result that was too long to send."""
    if SIDE_FILE_WORDS not in result:
        return
    if side_file := _SIDE_FILE.search(result[:_MARKER_REACH] + "\n" + result[-_MARKER_REACH:]):
        is_masked = result.startswith("<tool_output_masked>")
        yield Withheld(path=paths.normalise(side_file[1]), is_cleared=is_masked)


def edits_in(path: str, diff: str) -> Iterator[FileEdit]:
    """Each hunk of a diff, as the replacement of its old lines by its new ones."""
    for hunk in re.split(r"^@@.*\n?", diff, flags=re.M):
        lines = split_lines(hunk)
        old, new = (
            "".join(f"{line[1:]}\n" for line in lines if line[:1] in signs)
            for signs in (" -", " +")
        )
        if old != new:
            yield FileEdit(path, old, new)


def _patch(call: Part) -> str:
    return text_at(call.arguments) or _first(call.arguments, "patchText", "input", "patch")


def _patched(patch: str, folder: str) -> Iterator[Fact]:
    pieces = _PATCHED_FILE.split(patch)[1:]
    for action, name, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        path = paths.normalise(name.strip(), folder)
        if action == "Update":
            yield from edits_in(path, body)
        else:
            yield FileWrite(path, "".join(edit.new for edit in edits_in(path, body)))


def _first(arguments: Any, *keys: str) -> str:
    return next(filter(None, (text_at(arguments, key) for key in keys)), "")
