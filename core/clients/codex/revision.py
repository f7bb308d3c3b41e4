"""A plan as changes to Codex's items."""

from msgspec.structs import replace

from inspector.core.clients.codex import meanings, outputs
from inspector.core.clients.codex.meanings import LABELS
from inspector.core.clients.common.entries import SUMMARY, Entry
from inspector.core.clients.common.revision import Change, Revision
from inspector.core.facts import FileEdit, FileWrite
from inspector.core.loose import list_at, text_at
from inspector.core.model import Json, Kind, Section
from inspector.core.wire import responses
from inspector.core.wire.parts import Texts

_AS_SUMMARY = {"kind": Kind.SUMMARY.value, "section": Section.HISTORY.value, "label": SUMMARY.label}


def revised(change: Change, folder: str) -> Entry:
    """A kept entry."""
    entry = change.entry
    if change.texts:
        entry = _with_item(entry, _revised_item(entry.wire, change.texts), folder)
    return replace(entry, notes=change.notes()) if change.is_made else entry


def replacement_history(revision: Revision, folder: str) -> list[Entry]:
    """What the compaction leaves of all before it. The tools are an item with no parts."""
    if revision.compaction is None:
        return []
    summary = _message(
        str(revision.new_id("summary")), revision.compaction.summary, "compaction.summary"
    )
    entries: list[Entry | None] = [
        _copy(change, folder) if change.carried or _holds_tools(change.entry) else None
        for change in revision.compacted
    ]
    entries.insert(revision.summary_place, replace(summary, notes={"parts": {"0": _AS_SUMMARY}}))
    return [entry for entry in entries if entry]


def restored(revision: Revision) -> list[Entry]:
    """The client itself answers a call that is still open."""
    return [_message(str(name), text, "user.text") for name, text in revision.restored.items()]


def _holds_tools(entry: Entry) -> bool:
    return bool(entry.wire.get("type") == "additional_tools")


def _copy(change: Change, folder: str) -> Entry:
    entry, texts = change.entry, change.texts_of_copy()
    item = _revised_item(entry.wire, texts) if texts else entry.wire
    if entry.message.role == "assistant":  # with the server's id, it would need its reasoning
        item = {key: value for key, value in item.items() if key != "id"}
    notes = change.notes_of_copy(change.carried)
    return replace(_with_item(entry, item, folder), call=None, notes=notes)


def _revised_item(item: Json, texts: Texts) -> Json:
    changed = responses.revise(item, texts) or item
    if isinstance(labels := item.get(LABELS), dict) and "" in texts.values():
        in_step = {
            key: [label for at, label in enumerate(list_at(labels, key)) if texts.get(at) != ""]
            for key in ("content_item_kinds", "content_item_metadata")
            if key in labels
        }
        return changed | {LABELS: labels | in_step}
    return changed


def _with_item(entry: Entry, item: Json, folder: str) -> Entry:
    if "output" in item and text_at(item, "type").endswith("_output"):
        item = item | {"output": outputs.as_sent(item["output"], entry.origin.limit)}
        meaning = entry.meanings[0]
        changes = tuple(fact for fact in meaning.facts if isinstance(fact, FileEdit | FileWrite))
        found = {0: replace(meaning, facts=changes)}
        return replace(entry, message=responses.read_message(item), meanings=found, wire=item)
    message = responses.read_message(item)
    found = meanings.of_message(item, message, folder)
    return replace(entry, message=message, meanings=found, wire=item)


def _message(name: str, text: str, label: str) -> Entry:
    item = {
        "type": "message",
        "id": f"msg_{name}",
        "role": "user",
        "content": [{"type": "input_text", "text": text}],
        LABELS: {"content_item_kinds": [label]},
    }
    message = responses.read_message(item)
    return Entry(f"msg_{name}", message, meanings=meanings.of_message(item, message, ""), wire=item)
