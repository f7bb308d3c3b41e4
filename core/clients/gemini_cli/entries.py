"""Stored messages as entries, and entries as the `contents` of a request."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from inspector.core import paths, shell
from inspector.core.clients.common import tools
from inspector.core.clients.common.assembly import REBUILT
from inspector.core.clients.common.entries import NOTICE, SUMMARY, Entry, Meaning
from inspector.core.clients.common.notes import notes_in
from inspector.core.clients.gemini_cli.history import Stored
from inspector.core.facts import Fact, FileRead, MemoryFile, Withheld
from inspector.core.loose import count_at, list_at, text_at, time_at, value_at
from inspector.core.model import Call, Fidelity, Json, Kind, Section, Usage
from inspector.core.text import split_lines
from inspector.core.wire import gemini
from inspector.core.wire.parts import Message, Part, text_part

SESSION_CONTEXT, SNAPSHOT = "<session_context>", "<state_snapshot>"

# What the client fills in for a turn that was cut short.
NO_REPLY = "[The previous response was interrupted before it completed.]"
_NO_RESULT = {
    "output": "Command execution was interrupted or cancelled before completion. It may have "
    "executed partially or completed — check system state before running again.",
    "error": "Operation interrupted or cancelled.",
}
_NO_SIGNATURE = "skip_thought_signature_validator"

_ENVIRONMENT = Meaning(
    Kind.NOTICE, Section.ENVIRONMENT, "Session context", is_standing=True, locked=REBUILT
)
_MEMORY = re.compile(
    r"--- Context from: ([^\n]{1,1000}) ---\n(.*?)(?:--- End of Context from: [^\n]+|\Z)", re.S
)
_DISCOVERED = "\n\n--- Newly Discovered Project Context ---"
_PRINTED = re.compile(
    r"(?:<untrusted_context>\n)?Output: (.*)\nProcess Group PGID: \d+(?:\n</untrusted_context>)?",
    re.S,
)
_SHORTENED = re.compile(
    r"<tool_output_masked>|\[Tool output collapsed"
    r"|\A\s*IMPORTANT: The file content|Binary content provided|\.\.\. \[truncated\]|\nExit Code: "
)


def call_of(message: Json) -> Call | None:
    inward, outward, thoughts, cached = (
        count_at(message, "tokens", key) for key in ("input", "output", "thoughts", "cached")
    )
    usage = Usage(inward, outward + thoughts, cached)
    return (
        Call(
            text_at(message, "id"), text_at(message, "model"), time_at(message, "timestamp"), usage
        )
        if inward
        else None
    )


def parts_of(message: Json) -> list[Json]:
    """As they are sent."""
    parts = gemini.as_parts(message.get("content"))
    if not any("functionCall" in part or part.get("thought") for part in parts):
        calls = (call for call in list_at(message, "toolCalls") if isinstance(call, dict))
        parts += [
            {"functionCall": {key: call.get(key) for key in ("id", "name", "args")}}
            for call in calls
        ]
    return [_unprefixed(part) for part in parts if is_sent(part)]


def is_sent(part: Json) -> bool:
    return not part.get("thought") and part.get("text") != ""


def wire_places(entry: Entry) -> list[int | None]:
    """For each of the entry's parts, which of those that are sent it comes from."""
    if entry.message.role == "assistant":
        thinking = [None] * (len(entry.message.parts) - len(entry.wire))
        return [*thinking, *range(len(entry.wire))]
    places: list[int | None] = []
    for place, part in enumerate(entry.wire):
        text = text_at(part, "text")
        is_split = text.startswith(SESSION_CONTEXT)
        places += [place] * (len(list(_session_context(text, ""))) if is_split else 1)
    return places


def plain_id(holder: Any) -> str:
    return text_at(holder, "id").removeprefix(f"{text_at(holder, 'name')}__")


def _unprefixed(part: Json) -> Json:
    for key in ("functionCall", "functionResponse"):
        if text_at(part, key, "id"):
            return {**part, key: {**part[key], "id": plain_id(part[key])}}
    return part


class Projection:
    """Stored messages as entries. It keeps those of the last time."""

    def __init__(self) -> None:
        self._made: dict[Stored, Entry] = {}

    def entries(self, messages: Sequence[Stored], folder: str) -> list[Entry]:
        entries, made, asked = [], {}, dict[str, Part]()
        unanswered: dict[str, tuple[Stored, Any]] = {}
        for stored in [*(s for s in messages if s.message.get("type") in ("user", "gemini")), None]:
            entry = stored and (
                self._made.get(stored) or _entry(stored, parts_of(stored.message), asked, folder)
            )
            results = (
                [part.call_id for part in entry.message.parts if part.kind == "result"]
                if entry
                else []
            )
            unanswered = {call: found for call, found in unanswered.items() if call not in results}
            if not results:  # early versions keep a result only beside its call
                for call, (holder, result) in unanswered.items():
                    own = Stored(
                        {
                            "id": f"{holder.message['id']}:{call}",
                            "timestamp": holder.message.get("timestamp"),
                        },
                        holder.made_at,
                    )
                    entries.append(
                        _entry(
                            own,
                            [_unprefixed(part) for part in gemini.as_parts(result)],
                            asked,
                            folder,
                        )
                    )
                unanswered = {}
            if stored and entry:
                made[stored] = entry
                entries.append(entry)
                asked |= {part.call_id: part for part in entry.message.parts if part.kind == "call"}
                for call in list_at(stored.message, "toolCalls"):
                    if result := value_at(call, "result"):
                        unanswered[plain_id(call)] = stored, result
        self._made = made
        return entries


def _entry(stored: Stored, wire: list[Json], asked: dict[str, Part], folder: str) -> Entry:
    message = stored.message
    entry = Entry(
        message["id"],
        Message("user", ()),
        time_at(message, "timestamp"),
        wire=wire,
        made_at=stored.made_at,
        changed_at=stored.changed_at,
        notes=notes_in(message),
    )
    parts = list(map(gemini.read_part, wire))
    if message.get("type") == "gemini":
        meanings = {}
        if thoughts := count_at(message, "tokens", "thoughts"):  # a signature stands for them
            parts.insert(0, Part("thinking"))
            meanings[0] = Meaning(
                label="(thinking, sent as a signature)",
                fidelity=Fidelity.OPAQUE,
                unseen_tokens=thoughts,
            )
        return replace(
            entry,
            message=Message("assistant", tuple(parts)),
            meanings=meanings,
            call=call_of(message),
        )
    earlier = map(gemini.read_part, parts_of(stored.original) if stored.original else ())
    originals = {part.call_id: part.readable for part in earlier}
    pieces = list(_user_pieces(parts, asked, originals, folder))
    found = {index: meaning for index, (_, meaning) in enumerate(pieces) if meaning}
    changed_at = stored.made_at if SUMMARY in found.values() else stored.changed_at
    return replace(
        entry,
        message=Message("user", tuple(part for part, _ in pieces)),
        meanings=found,
        changed_at=changed_at,
    )


def _user_pieces(
    parts: list[Part], asked: dict[str, Part], originals: dict[str, str], folder: str
) -> Iterator[tuple[Part, Meaning | None]]:
    """`originals` are the results as they were before masking or collapse."""
    mention: str | None = None  # set once the prompt's own words are over
    for part in parts:
        if part.kind == "result":
            call, (text, _, discovered) = (
                asked.get(part.call_id),
                part.readable.partition(_DISCOVERED),
            )
            shown = _shown(call, text, folder) if call and not part.failed else ()
            if (original := originals.get(part.call_id, part.readable)) != part.readable:
                shown += (Withheld(text=original, is_cleared=True),)
            yield (
                part,
                Meaning(
                    facts=(*shown, *(memory for _, memory in _memory_files(discovered, folder)))
                ),
            )
        elif part.text.startswith(SESSION_CONTEXT):
            yield from _session_context(part.text, folder)
        elif part.text.startswith(SNAPSHOT):
            yield part, SUMMARY
        elif part.text.startswith(("<hook_context>", "I ran the following shell command")):
            yield part, NOTICE
        elif part.text.startswith(
            ("\n--- Content from referenced", "\n--- End of content", "\nContent from @")
        ):
            mention = (
                part.text.strip().removeprefix("Content from @").removesuffix(":")
                if "@" in part.text
                else ""
            )
            yield part, Meaning(Kind.NOTICE, Section.RETRIEVED)
        elif mention:
            is_text = part.kind == "text" and not _SHORTENED.search(part.text)
            read = FileRead(
                paths.normalise(mention, folder), tuple(split_lines(part.text)), whole=True
            )
            yield (
                part,
                Meaning(
                    Kind.NOTICE,
                    Section.RETRIEVED,
                    f"Attached {mention}",
                    (read,) if is_text else (),
                ),
            )
        else:
            yield part, None


def _session_context(text: str, folder: str) -> Iterator[tuple[Part, Meaning]]:
    """One text, shown as the environment and then each memory file."""
    files = list(_memory_files(text, folder))
    cuts = [0, *(start for start, _ in files), len(text)]
    yield text_part(text[: cuts[1]]), _ENVIRONMENT
    for (start, memory), end in zip(files, cuts[2:], strict=True):
        label = paths.shorten(memory.path, folder)
        meaning = Meaning(Kind.MEMORY, Section.MEMORY, label, (memory,), locked=REBUILT)
        yield text_part(text[start:end]), meaning


def _memory_files(text: str, folder: str) -> Iterator[tuple[int, MemoryFile]]:
    for found in _MEMORY.finditer(text):
        path = paths.normalise(found[1], folder)
        yield found.start(), MemoryFile(path, found[2], posixpath.dirname(path))


def _shown(call: Part, text: str, folder: str) -> tuple[Fact, ...]:
    if _SHORTENED.search(text):
        return ()
    if command := tools.command_of(call, folder):
        output = _PRINTED.fullmatch(text) if shell.is_retrieval(command.line) else None
        return (
            shell.shown_by(command.line, command.folder, output[1])
            if output and output[1] != "(empty)"
            else ()
        )
    is_read = tools.purpose_of(call) == "read"
    return (
        (FileRead(tools.path_of(call, folder), tuple(split_lines(text)), whole=True),)
        if is_read
        else ()
    )


def render(
    signs_calls: bool, merges: bool, system: str, entries: Sequence[Entry], draft: str | None
) -> Json:
    turns = [
        ("model" if e.message.role == "assistant" else "user", e.wire) for e in entries if e.wire
    ]
    if draft is not None:
        calls = [
            part["functionCall"]
            for part in (turns[-1][1] if turns else ())
            if text_at(part, "functionCall", "name")
        ]
        if calls:
            turns.append(
                (
                    "user",
                    [
                        {
                            "functionResponse": {
                                "id": call.get("id"),
                                "name": call["name"],
                                "response": _NO_RESULT,
                            }
                        }
                        for call in calls
                    ],
                )
            )
        if turns and any("functionResponse" in part for part in turns[-1][1]):
            turns.append(("model", [{"text": NO_REPLY}]))
        turns.append(("user", [{"text": draft}]))
    contents: list[Json] = []
    for role, parts in turns:
        are_results = contents and all(
            "functionResponse" in part for part in (contents[-1]["parts"][0], parts[0])
        )
        if contents and contents[-1]["role"] == role and (merges or are_results):
            contents[-1]["parts"] += parts
        else:
            contents.append({"role": role, "parts": list(parts)})
    for parts in (content["parts"] for content in contents if signs_calls):
        if (
            first := next((at for at, part in enumerate(parts) if "functionCall" in part), None)
        ) is not None:
            parts[first] = {"thoughtSignature": _NO_SIGNATURE, **parts[first]}
    return gemini.write_request(system, [], contents)
