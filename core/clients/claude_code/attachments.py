"""What attachments mean: their section, their label and their facts."""

import posixpath
import re
from typing import Any

from msgspec.structs import replace

from inspector.core import paths
from inspector.core.clients.claude_code.tools import read_from
from inspector.core.clients.claude_code.wording import unwrap
from inspector.core.facts import Fact, FileWrite, GitSnapshot, Listing, MemoryFile, UserWords
from inspector.core.loose import list_at, text_at, value_at
from inspector.core.model import Section
from inspector.core.text import one_line
from inspector.core.wire.anthropic import as_blocks, block_text

_KNOWN = {
    "agent_listing_delta": (Section.TOOLS, "Agent listing"),
    "auto_mode": (Section.SYSTEM, "Auto mode"),
    "compact_file_reference": (Section.RETRIEVED, "Read before compaction:"),
    "deferred_tools_delta": (Section.TOOLS, "Deferred tool listing"),
    "directory": (Section.RETRIEVED, "Listing of"),
    "edited_text_file": (Section.ENVIRONMENT, "Changed on disk:"),
    "file": (Section.RETRIEVED, "Attached"),
    "hook_additional_context": (Section.MEMORY, "Hook"),
    "hook_success": (Section.MEMORY, "Hook"),
    "instructions": (Section.MEMORY, "Instructions"),
    "invoked_skills": (Section.MEMORY, "Skills in use"),
    "mcp_instructions_delta": (Section.TOOLS, "MCP instructions"),
    "nested_memory": (Section.MEMORY, ""),
    "plan_file_reference": (Section.HISTORY, "Plan"),
    "plan_mode": (Section.SYSTEM, "Plan mode"),
    "plan_mode_exit": (Section.SYSTEM, "End of plan mode"),
    "queued_command": (Section.HISTORY, "Queued message"),
    "remote_session_change": (Section.ENVIRONMENT, "Commit attribution"),
    "selected_lines_in_ide": (Section.RETRIEVED, "Selected in"),
    "session_context": (Section.ENVIRONMENT, "Session context"),
    "skill_listing": (Section.TOOLS, "Skill listing"),
}
# All through a file's heading, its content, and what follows that.
UNDER_HEADING = re.compile(
    r"(.*?Contents of [^\n]*)\n*(.*?)((?:\n\n|\n</system-reminder>)?)\Z", re.S
)
_NOTES_LINES, _NOTES_BYTES = 200, 25_000
_NEARLY = 0.98  # the client cuts at the end of a line
_BRANCH = re.compile(r"^Current branch: (.+)$", re.M)
_HEAD = re.compile(r"^Recent commits:\n([0-9a-f]{4,64}) ", re.M)
_STATUS = re.compile(r"^Status:\n(.*?)(?:\n\nRecent commits:|\Z)", re.M | re.S)
_CHANGE = re.compile(r"^ ?[MADRCUT?]{1,2} +(.+)$", re.M)


def describe(payload: Any, project: str) -> tuple[Section, str]:
    kind = text_at(payload, "type")
    section, title = _KNOWN.get(kind, (Section.ENVIRONMENT, kind.replace("_", " ").capitalize()))
    if text_at(payload, "context", "gitStatus"):
        title = "Git status"
    subject = paths.shorten(_path(payload, project), project) or text_at(payload, "hookName")
    return section, one_line(f"{title} {subject or text_at(payload, 'date')}")


def facts_of_attachment(payload: Any, project: str, folder: str) -> tuple[Fact, ...]:
    path = _path(payload, project)
    match text_at(payload, "type"):
        case "file":
            return read_from(path, value_at(payload, "content"))
        case "directory":
            return (
                Listing(
                    path, tuple(re.findall(r"^[^\s…][^\n/]*", text_at(payload, "content"), re.M))
                ),
            )
        case "edited_text_file":
            return (FileWrite(path, None),)
        case "nested_memory":
            return (memory_file(value_at(payload, "content"), project),)
        case "session_context" if status := text_at(payload, "context", "gitStatus"):
            return (_git_snapshot(status, folder),)
        case "queued_command" if text_at(payload, "commandMode") in ("", "prompt"):
            return (UserWords("\n".join(map(block_text, as_blocks(payload.get("prompt"))))),)
    return ()


def as_reworded(fact: Fact, sent: str) -> Fact:
    """A fork changes what is sent, and leaves the payload that the fact was read from."""
    if isinstance(fact, MemoryFile):
        found = UNDER_HEADING.match(sent)
        return replace(fact, content=found[2] if found else unwrap(sent))
    return UserWords(unwrap(sent)) if isinstance(fact, UserWords) else fact


def memory_file(file: Any, project: str) -> MemoryFile:
    path = paths.normalise(text_at(file, "path"), project)
    is_users = text_at(file, "type") in ("User", "Managed", "AutoMem")
    return as_loaded(
        MemoryFile(path, text_at(file, "content"), None if is_users else scope_of(path))
    )


def as_loaded(memory: MemoryFile) -> MemoryFile:
    """Of the agent's own notes, only the start is loaded."""
    if not memory.path.endswith("/MEMORY.md"):
        return memory
    lines = memory.content.split("\n")[:_NOTES_LINES]
    if len(data := "\n".join(lines).encode(errors="replace")) > _NOTES_BYTES:
        lines = data[:_NOTES_BYTES].decode(errors="ignore").split("\n")[:-1]
    is_cut = len(lines) == _NOTES_LINES or len(data) > _NOTES_BYTES * _NEARLY
    return replace(memory, content="\n".join(lines), is_cut=True) if is_cut else memory


def scope_of(path: str) -> str:
    """The folder that a project's memory file governs."""
    folder, found, _ = path.rpartition("/.claude/rules/")
    return folder if found else posixpath.dirname(path).removesuffix("/.claude")


def split_instructions(payload: Any, text: str) -> list[tuple[Any, str]]:
    """Each memory file with its stretch of the text. The first and last get the framing."""
    files, starts, position = list_at(payload, "files"), [], 0
    for file in files:
        start = text.find(f"Contents of {text_at(file, 'path')}", position)
        if start < 0:
            return []
        starts.append(start)
        content = text_at(file, "content")
        found = text.find(content, start)
        # If a fork replaced this file's text, what was found is another file's.
        is_own = content and found >= 0 and "\nContents of " not in text[start:found]
        position = found + len(content) if is_own else start + 1
    cuts = [0, *starts[1:], len(text)]
    return [(file, text[cuts[at] : cuts[at + 1]]) for at, file in enumerate(files)]


def _path(payload: Any, project: str) -> str:
    return paths.normalise(text_at(payload, "filename") or text_at(payload, "path"), project)


def _git_snapshot(text: str, folder: str) -> GitSnapshot:
    branch, head, status = (pattern.search(text) for pattern in (_BRANCH, _HEAD, _STATUS))
    listed = _CHANGE.findall(status[1]) if status else []
    changed = frozenset(path.strip('"') for line in listed for path in line.split(" -> "))
    return GitSnapshot(
        folder,
        branch[1] if branch and branch[1] != "HEAD" else None,
        head[1] if head else None,
        # git escapes unusual names, which then cannot be compared.
        changed if status and "\\" not in status[1] else None,
        complete=not status or "truncated" not in status[1],
    )
