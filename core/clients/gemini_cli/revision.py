"""The messages that a session has once a plan is carried out."""

from collections.abc import Iterator

from inspector.core.clients.common.forking import now
from inspector.core.clients.common.notes import MARK
from inspector.core.clients.common.revision import Change, Revision, noted, stable_id
from inspector.core.clients.gemini_cli.entries import (
    NO_REPLY,
    SESSION_CONTEXT,
    SNAPSHOT,
    is_sent,
    plain_id,
    wire_places,
)
from inspector.core.clients.gemini_cli.history import Stored
from inspector.core.loose import list_at, text_at
from inspector.core.model import Json
from inspector.core.wire import gemini
from inspector.core.wire.parts import Message, Part, revised, text_part

_DROPPED_ON_RESUME = ("/", "?")


def messages_after(revision: Revision, stored: list[Stored], is_early_log: bool) -> list[Json]:
    """`is_early_log`: that version sends both copies of a result, so only one may stay."""
    records = {text_at(found.message, "id"): found.message for found in stored}
    stubs = {
        part.call_id: change.texts[at]
        for change in revision.kept
        for at, part in enumerate(change.entry.message.parts)
        if part.kind == "result" and at in change.texts
    }
    following: dict[str, list[Json]] = {}  # by the stored message that they take the place of
    identity = ""
    for change in revision.kept:
        entry = change.entry
        if entry.id in records:
            identity = entry.id
            following[identity] = list(_kept(change, records[identity], stubs, is_early_log))
        elif is_early_log:  # a result that was stored only beside its call
            result = {"id": entry.id, "timestamp": records[identity].get("timestamp")}
            record = result | {"type": "user", "content": entry.wire}
            following[identity] += _kept(change, record, stubs, is_early_log)
    order = list(records)
    start = order.index(revision.kept[0].entry.id) if revision.compaction else 0
    kept = [message for name in order[start:] for message in following.get(name, [records[name]])]
    return [*_compaction(revision, records), *kept, *_restoring(revision)]


def _kept(
    change: Change, record: Json, stubs: dict[str, str], is_early_log: bool
) -> Iterator[Json]:
    entry = change.entry
    if _is_context(change) and len(entry.wire) > 1:
        # Masking merges the first prompt into the context, and a resume would drop both.
        yield record | {"content": entry.wire[:1]}
        rest = [at for at, place in enumerate(wire_places(entry)) if place]
        yield _copy(change, record, str(stable_id(entry.id, "prompt")), rest)
        return
    if is_early_log and record.get("toolCalls"):
        record = {key: value for key, value in record.items() if key != "toolCalls"}
        record["content"] = entry.wire
    if change.texts:
        parts = gemini.as_parts(record.get("content"))
        sent, places = [at for at, part in enumerate(parts) if is_sent(part)], wire_places(entry)
        texts = {
            sent[place]: text
            for at, text in change.texts.items()
            if (place := places[at]) is not None
        }
        record = record | {"content": revised(parts, texts, gemini.stub_part)}
    if calls := list_at(record, "toolCalls"):
        record = record | {
            "toolCalls": [_stubbed(call, stubs.get(plain_id(call))) for call in calls]
        }
    yield noted(record, change.notes())


def _stubbed(call: Json, text: str | None) -> Json:
    """The copy of a result beside its call, which is the only one in early versions."""
    if text is None or not call.get("result"):
        return call
    results = [part for part in gemini.as_parts(call["result"]) if "functionResponse" in part]
    return call | {"result": [gemini.stub_part(part, text) for part in results[:1]]}


def _is_context(change: Change) -> bool:
    entry = change.entry
    first = entry.wire[0] if entry.wire and entry.message.role == "user" else None
    return text_at(first, "text").startswith(SESSION_CONTEXT)


def _compaction(revision: Revision, records: dict[str, Json]) -> Iterator[Json]:
    """The session context stays whatever the plan says, since the client puts it back."""
    if revision.compaction is None:
        return
    for change in filter(_is_context, revision.compacted):
        yield records[change.entry.id] | {"content": change.entry.wire[:1]}
    summary = f"{SNAPSHOT}\n{revision.compaction.summary}\n</state_snapshot>"
    yield _new(revision.new_id("summary"), "user", text_part(summary))
    for change in revision.carried:
        places = wire_places(change.entry)
        if indices := [at for at in change.carried if places[at] or not _is_context(change)]:
            name = str(revision.new_id(change.entry.id))
            yield _copy(change, records.get(change.entry.id, {"type": "user"}), name, indices)


def _copy(change: Change, record: Json, name: str, indices: list[int]) -> Json:
    places, wire = wire_places(change.entry), change.entry.wire
    parts = [
        gemini.stub_part(wire[place], change.texts[at]) if at in change.texts else wire[place]
        for at in indices
        if (place := places[at]) is not None
    ]
    copy = {"id": name, "timestamp": record.get("timestamp"), "type": record["type"]}
    return copy | {"content": parts, MARK: change.notes_of_copy(indices)}


def _restoring(revision: Revision) -> Iterator[Json]:
    """A turn that was cut short is closed first, as the client would before a prompt."""
    if not revision.restored:
        return
    seed, last = next(iter(revision.restored)), revision.kept[-1].entry if revision.kept else None
    if results := revision.missing_results():
        yield _new(stable_id(seed, "results"), "user", *results)
    if results or (last and any(part.kind == "result" for part in last.message.parts)):
        yield _new(stable_id(seed, "reply"), "gemini", text_part(NO_REPLY))
    for name, text in revision.restored.items():
        is_at_risk = text.lstrip().startswith(
            (*_DROPPED_ON_RESUME, SESSION_CONTEXT, "<hook_context>")
        )
        yield _new(name, "user", text_part(f"Restored:\n{text}" if is_at_risk else text))


def _new(name: object, kind: str, *parts: Part) -> Json:
    content = gemini.write([Message("user", parts)])[0]["parts"]
    return {"id": str(name), "timestamp": now(), "type": kind, "content": content}
