"""Stored messages as entries, and entries as a request."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from inspector.core import paths, shell
from inspector.core.clients.common import tools
from inspector.core.clients.common.entries import NOTICE, SUMMARY, Entry, Meaning
from inspector.core.clients.common.notes import notes_in
from inspector.core.clients.opencode.store import Stored, original_id
from inspector.core.facts import Fact, FileRead, MemoryFile, Withheld
from inspector.core.loose import count_at, list_at, text_at, time_at, value_at
from inspector.core.model import Call, Json, Kind, Section, Usage
from inspector.core.wire import anthropic, chat, gemini, responses
from inspector.core.wire.parts import Message, Part, media_at, text_part
from inspector.core.wire.shapes import Shape

type Model = tuple[str, str]  # provider and name

RESULTS = ":results"  # ends the id of the entry that holds a reply's results

_FIXED = replace(NOTICE, locked="the client words it for each request")
_CLEARED, _INTERRUPTED = "[Old tool result content cleared]", "[Tool execution was interrupted]"
_ASKS_FOR_SUMMARY = "What did we do so far?"
_NUMBERED_LINE = re.compile(r"^(\d{1,9})[:|] (.*)", re.M)
_INSTRUCTIONS = re.compile(
    r"^Instructions from: ([^\n]+)\n(.*?)(?=^Instructions from: |^</system-reminder>)", re.M | re.S
)
_LONGEST_LINE = 2_000


def unreverted(messages: Iterable[Stored], revert: object) -> Iterator[Stored]:
    reverted, cut = text_at(revert, "messageID"), text_at(revert, "partID")
    for stored in messages:
        identity = text_at(stored.info, "id")
        if not reverted or identity < reverted:
            yield stored
        elif cut and identity == reverted:
            yield Stored(stored.info, tuple(p for p in stored.parts if text_at(p, "id") < cut))


def current(newest_first: Iterable[Stored], revert: object) -> list[Stored]:
    """The messages that are sent, in their order. It reads no further back than it has to."""
    found: list[Stored] = []
    summarised = set()
    compaction, tail = None, ""
    for stored in unreverted(newest_first, revert):
        info = stored.info
        found.append(stored)
        if is_summary(info):
            summarised.add(text_at(info, "parentID"))
        marks = [part for part in stored.parts if part.get("type") == "compaction"]
        if compaction is None and marks and text_at(info, "id") in summarised:
            compaction, tail = len(found), text_at(marks[0], "tail_start_id")
        if compaction and tail in ("", info.get("id")):
            break
    later, kept = found[:compaction][::-1], found[compaction or len(found) :][::-1]
    summary = next((at for at, stored in enumerate(later) if stored.info.get("summary") is True), 0)
    return [*later[: summary + 1], *kept, *later[summary + 1 :]]


def is_summary(info: Json) -> bool:
    return info.get("summary") is True and bool(info.get("finish")) and not info.get("error")


def as_they_were(newest_first: Iterable[Stored]) -> list[Stored]:
    """The messages that were sent when the first of these was the newest. Pruning marks a part
    in place, so marks from after that are taken off."""
    messages = current(newest_first, None)
    then = max((count_at(stored.info, "time", "created") for stored in messages), default=0)

    def unpruned(part: Json) -> Json:
        is_later = count_at(part, "state", "time", "compacted") > then
        return part | {"state": part["state"] | {"time": {}}} if is_later else part

    return [Stored(stored.info, tuple(map(unpruned, stored.parts))) for stored in messages]


def model_of(info: Json) -> Model:
    holder = info.get("model") or info
    return text_at(holder, "providerID"), text_at(holder, "modelID")


def shape_for(model: Model) -> Shape:
    provider = model[0]
    if "anthropic" in provider:
        return anthropic
    return (
        responses if provider in ("openai", "azure") else gemini if "google" in provider else chat
    )


def call_of(info: Json) -> Call | None:
    tokens = info.get("tokens")
    read, written = (count_at(tokens, "cache", way) for way in ("read", "write"))
    output = count_at(tokens, "output") + count_at(tokens, "reasoning")
    usage = Usage(count_at(tokens, "input") + read + written, output, read, written)
    return (
        Call(original_id(info), model_of(info)[1], time_at(info, "time", "created"), usage)
        if usage.input
        else None
    )


def entries_of(stored: Stored, model: Model, folder: str) -> list[Entry]:
    info = stored.info
    made_at, time = count_at(info, "time", "created"), time_at(info, "time", "created")
    entry = Entry(
        original_id(info), Message("user", ()), time, made_at=made_at, notes=notes_in(info)
    )
    if info.get("role") == "user":
        return [_with(entry, "user", _user_pieces(stored.parts))]
    has_output = any(part.get("type") not in ("step-start", "reasoning") for part in stored.parts)
    if info.get("error") and not (
        has_output and text_at(info, "error", "name") == "MessageAbortedError"
    ):
        return []
    pieces = (_reply_part(part, model_of(info) == model, shape_for(model)) for part in stored.parts)
    if info.get("summary") is True:  # its usage is that of the request for a summary
        summary = ((part, SUMMARY if part.kind == "text" else None) for part in pieces if part)
        return [replace(_with(entry, "assistant", summary), changed_at=made_at)]
    reply = replace(
        _with(entry, "assistant", ((part, None) for part in pieces if part)), call=call_of(info)
    )
    used = [part for part in stored.parts if part.get("type") == "tool"]
    cleared_at = max((count_at(part, "state", "time", "compacted") for part in used), default=0)
    results = _with(
        replace(entry, id=entry.id + RESULTS, changed_at=cleared_at, notes={}),
        "user",
        (_result(part, folder) for part in used),
    )
    return [reply, results] if used else [reply]


def sent_places(stored: Stored, model: Model) -> list[int]:
    """Which of its parts the message's own entry is made of."""
    if stored.info.get("role") == "user":
        return [at for at, part in enumerate(stored.parts) if any(_user_pieces([part]))]
    is_same_model, shape = model_of(stored.info) == model, shape_for(model)
    return [at for at, part in enumerate(stored.parts) if _reply_part(part, is_same_model, shape)]


def _with(entry: Entry, role: str, pieces: Iterable[tuple[Part, Meaning | None]]) -> Entry:
    listed = list(pieces)
    meanings = {index: meaning for index, (_, meaning) in enumerate(listed) if meaning}
    return replace(
        entry, message=Message(role, tuple(part for part, _ in listed)), meanings=meanings
    )


def _user_pieces(parts: Iterable[Json]) -> Iterator[tuple[Part, Meaning | None]]:
    for part in parts:
        kind, text = part.get("type"), text_at(part, "text")
        if kind == "text" and text and not part.get("ignored"):
            path = re.match(r"<path>([^\n]*)</path>", text) if part.get("synthetic") else None
            attached = path and Meaning(
                Kind.NOTICE,
                Section.RETRIEVED,
                f"Attached {posixpath.basename(path[1])}",
                _read(paths.normalise(path[1]), text),
            )
            yield text_part(text), attached or (NOTICE if part.get("synthetic") else None)
        elif kind == "compaction":
            yield text_part(_ASKS_FOR_SUMMARY), _FIXED
        elif kind == "subtask":
            yield text_part("The following tool was executed by the user"), _FIXED
        elif kind == "file" and part.get("mime") not in ("text/plain", "application/x-directory"):
            yield media_at(text_at(part, "url")), None


def _call(part: Json) -> Part:
    return Part(
        "call",
        call_id=text_at(part, "callID"),
        name=text_at(part, "tool"),
        arguments=value_at(part, "state", "input"),
    )


def _reply_part(part: Json, is_same_model: bool, shape: Shape) -> Part | None:
    kind, text, metadata = part.get("type"), text_at(part, "text"), part.get("metadata")
    if kind == "reasoning" and is_same_model:
        encrypted = text_at(metadata, "openai", "reasoningEncryptedContent")
        summary = [{"type": "summary_text", "text": text}] if text else []
        extra = (
            {"type": "reasoning", "summary": summary, "encrypted_content": encrypted}
            if encrypted and shape is responses
            else {}
        )
        return Part("thinking", text, data=text_at(metadata, "anthropic", "signature"), extra=extra)
    if kind in ("text", "reasoning"):
        return text_part(text) if text else None
    return _call(part) if kind == "tool" else None


def _result(part: Json, folder: str) -> tuple[Part, Meaning]:
    state, call = part.get("state"), _call(part)
    text, media, failed, facts = (
        text_at(state, "output"),
        list_at(state, "attachments"),
        False,
        tuple[Fact, ...](),
    )
    match text_at(state, "status"):
        case "completed" if value_at(state, "time", "compacted"):
            text, media, facts = _CLEARED, [], (Withheld(text=text, is_cleared=True),)
        case "completed":
            facts = _shown(call, text, state, folder)
        case "error" if value_at(state, "metadata", "interrupted") and (
            partial := text_at(state, "metadata", "output")
        ):
            text = partial
        case status:
            text, failed = text_at(state, "error") if status == "error" else _INTERRUPTED, True
    content = (text_part(text), *(media_at(text_at(file, "url")) for file in media))
    return Part(
        "result", call_id=call.call_id, name=call.name, content=content, failed=failed
    ), Meaning(facts=facts)


def _shown(call: Part, text: str, state: object, folder: str) -> tuple[Fact, ...]:
    if command := tools.command_of(call, folder):
        is_whole = not any(value_at(state, "metadata", key) for key in ("truncated", "exit"))
        return (
            shell.shown_by(command.line, command.folder, text)
            if is_whole and text != "(no output)"
            else ()
        )
    if tools.purpose_of(call) != "read":
        return ()
    body, _, reminder = text.partition("\n<system-reminder>")
    loaded = (
        MemoryFile(paths.normalise(path), content, posixpath.dirname(paths.normalise(path)))
        for path, content in _INSTRUCTIONS.findall(reminder)
    )
    return (*_read(tools.path_of(call, folder), body), *loaded)


def _read(path: str, text: str) -> tuple[Fact, ...]:
    numbered = _NUMBERED_LINE.findall(text) if "<type>directory" not in text[:1000] else []
    if not numbered:
        return ()
    first, lines = int(numbered[0][0]), tuple(line for _, line in numbered)
    return (
        FileRead(path, lines, first, first == 1 and "(End of file" in text[-200:], _LONGEST_LINE),
    )


def render(model: Model, system: str, entries: Sequence[Entry], draft: str | None) -> Json:
    shape, messages = shape_for(model), list[Message]()
    ending = [Message("user", (text_part(draft),))] if draft is not None else []
    for message in [*(entry.message for entry in entries if entry.message.parts), *ending]:
        if shape is anthropic and messages and messages[-1].role == message.role:
            messages[-1] = Message(message.role, messages[-1].parts + message.parts)
        else:
            messages.append(message)
    return {"model": model[1]} | shape.write_request(system, [], shape.write(messages))
