"""pi's records as entries."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from inspector.core import paths, shell
from inspector.core.clients.common import tools
from inspector.core.clients.common.assembly import REBUILT
from inspector.core.clients.common.entries import NOTICE, SUMMARY, Entry, Meaning
from inspector.core.facts import Fact, FileRead, MemoryFile
from inspector.core.loose import count_at, list_at, text_at, time_at, value_at
from inspector.core.model import Call, Json, Kind, Section, Usage
from inspector.core.text import split_lines
from inspector.core.wire.anthropic import as_blocks
from inspector.core.wire.parts import Message, Part, Tool, other_part, text_part

# The headings under which summaries are sent.
_COMPACTED = "The conversation history before this point was compacted into the following summary:"
SUMMARY_FRAME = (f"{_COMPACTED}\n\n<summary>\n", "\n</summary>")
_BRANCHED = "The following is a summary of a branch that this conversation came back from:"

_MEMORY = re.compile(
    r'<project_instructions path="([^"\n]*)">\n(.*?)(?:</project_instructions>|\Z)', re.S
)
_CUT = re.compile(r"\n\n\[(?:Showing (?:lines|last)|\d+ more lines)[^\n]*\]\Z")
_SECTIONS = {
    "project_context": Section.MEMORY,
    "cwd": Section.ENVIRONMENT,
    "model": Section.ENVIRONMENT,
    "skills": Section.TOOLS,
    "tools": Section.TOOLS,
}


def is_sent(message: Any) -> bool:
    return text_at(message, "stopReason") not in ("error", "aborted") and not value_at(
        message, "excludeFromContext"
    )


def call_of(record: Json, identity: str) -> Call | None:
    message = record.get("message")
    if text_at(message, "role") != "assistant":
        return None
    fresh, read, written, output, long_lived = (
        count_at(message, "usage", key)
        for key in ("input", "cacheRead", "cacheWrite", "output", "cacheWrite1h")
    )
    usage = Usage(fresh + read + written, output, read, written, min(written, long_lived))
    return Call(identity, text_at(message, "model"), time_at(record, "timestamp"), usage)


def entry_of(record: Json, offset: int, asked: dict[str, Part], folder: str) -> Entry | None:
    """`asked` has the tool calls so far."""
    identity, message = text_at(record, "id") or str(offset), record.get("message")
    time, summary = time_at(record, "timestamp"), text_at(record, "summary")

    def from_user(parts: tuple[Part, ...], meaning: Meaning | None = None) -> Entry:
        meanings = dict.fromkeys(range(len(parts)), meaning) if meaning else {}
        return Entry(identity, Message("user", parts), time, meanings, made_at=offset)

    match text_at(message, "role") or record.get("type"):
        case _ if not is_sent(message):
            return None
        case "user":
            return from_user(_parts(message))
        case "custom_message" | "custom" | "hookMessage" if parts := _parts(message or record):
            return from_user(parts, NOTICE)
        case "compaction":
            entry = from_user((text_part(summary.join(SUMMARY_FRAME)),), SUMMARY)
            return replace(entry, changed_at=offset)
        case "branch_summary":
            part = text_part(f"{_BRANCHED}\n\n<summary>\n{summary}</summary>")
            return from_user((part,), replace(SUMMARY, label="Summary of another branch"))
        case "bashExecution":
            label = f"! {text_at(message, 'command')}"
            return from_user(
                (text_part(_ran(message)),), Meaning(Kind.NOTICE, Section.TOOL_RESULTS, label)
            )
        case "toolResult":
            call, failed = text_at(message, "toolCallId"), bool(value_at(message, "isError"))
            result = Part(
                "result",
                call_id=call,
                name=text_at(message, "toolName"),
                content=_parts(message),
                failed=failed,
            )
            is_text = call in asked and not failed and all(p.kind == "text" for p in result.content)
            return from_user(
                (result,),
                Meaning(facts=_shown(asked[call], result.readable, folder) if is_text else ()),
            )
        case "assistant":
            reply = Message("assistant", _parts(message))
            return Entry(
                identity, reply, time, call=call_of(record, identity), wire=message, made_at=offset
            )
    return None


def system_entry(
    identity: str, sections: dict[str, str], folder: str, is_update: bool = False
) -> Entry:
    parts, meanings = list[Part](), {}
    for name, text in sections.items():
        files = tuple(_memory_files(text, folder)) if name == "project_context" else ()
        label = ", ".join(paths.shorten(file.path, folder) for file in files) or name.capitalize()
        section = _SECTIONS.get(name, Section.SYSTEM)
        kind = Kind.MEMORY if files else Kind.SYSTEM
        meanings[len(parts)] = Meaning(kind, section, label, files, locked=REBUILT)
        parts.append(
            text_part(f'Updated system prompt section "{name}":\n\n{text}' if is_update else text)
        )
    return Entry(identity, Message("system", tuple(parts)), meanings=meanings, wire=is_update)


def tools_added(message: Any) -> Iterator[tuple[Tool, bool]]:
    """Each with whether it asks for a strict schema."""
    for tool in list_at(message, "toolsAdded"):
        found = Tool(
            text_at(tool, "name"), text_at(tool, "description"), value_at(tool, "parameters")
        )
        yield found, bool(value_at(tool, "constrainedSampling"))


def _memory_files(text: str, folder: str) -> Iterator[MemoryFile]:
    for name, content in _MEMORY.findall(text):
        path = paths.normalise(name, folder)
        scope = posixpath.dirname(path)
        yield MemoryFile(path, content, scope if paths.is_within(folder, scope) else None)


def _parts(message: Any) -> tuple[Part, ...]:
    return tuple(map(_part, as_blocks(value_at(message, "content"))))


def _part(block: Json) -> Part:
    match block["type"]:
        case "text":
            return Part("text", text_at(block, "text"), data=text_at(block, "textSignature"))
        case "image":
            return Part("media", name=text_at(block, "mimeType"), data=text_at(block, "data"))
        case "thinking":
            name = "redacted" if block.get("redacted") else ""
            text = "" if name else text_at(block, "thinking")
            return Part("thinking", text, name=name, data=text_at(block, "thinkingSignature"))
        case "toolCall":
            return Part(
                "call",
                call_id=text_at(block, "id"),
                name=text_at(block, "name"),
                arguments=block.get("arguments"),
            )
    return other_part(block)


def _ran(message: Any) -> str:
    output, status = text_at(message, "output"), value_at(message, "exitCode")
    text = f"Ran `{text_at(message, 'command')}`\n" + (
        f"```\n{output}\n```" if output else "(no output)"
    )
    if value_at(message, "cancelled"):
        text += "\n\n(command cancelled)"
    elif status:
        text += f"\n\nCommand exited with code {status}"
    if value_at(message, "truncated") and (path := text_at(message, "fullOutputPath")):
        text += f"\n\n[Output truncated. Full output: {path}]"
    return text


def _shown(call: Part, text: str, folder: str) -> tuple[Fact, ...]:
    cut = _CUT.search(text[-400:])
    if command := tools.command_of(call, folder):
        return () if cut or text == "(no output)" else shell.shown_by(command.line, folder, text)
    if tools.purpose_of(call) != "read" or text.startswith(("[Line ", "Read image file")):
        return ()
    first = count_at(call.arguments, "offset") or 1
    lines = tuple(split_lines(text.removesuffix(cut[0]) if cut else text))
    return (FileRead(tools.path_of(call, folder), lines, first, whole=first == 1 and not cut),)
