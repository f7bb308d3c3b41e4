"""The records of a branch as entries."""

from msgspec.structs import replace

from inspector.core.clients.common.entries import Entry
from inspector.core.clients.common.notes import notes_in
from inspector.core.clients.pi import request
from inspector.core.clients.pi.branch import Placed
from inspector.core.clients.pi.entries import entry_of, system_entry, tools_added
from inspector.core.clients.pi.request import Target
from inspector.core.loose import list_at, text_at, value_at
from inspector.core.model import Json
from inspector.core.wire.parts import Part, Tool


class Projection:
    """Records as entries. It keeps those of the last time."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, int, Target], Entry | None] = {}

    def entries(
        self, records: list[Placed], target: Target, folder: str
    ) -> tuple[list[Entry], list[Tool]]:
        edits = edits_in(records, target)
        sections: dict[str, str] = {}
        tools: dict[str, tuple[Tool, bool]] = {}
        entries, made, asked, changed_at = [], {}, dict[str, Part](), 0
        for offset, record in records:
            system = record.get("systemMessage") or record.get("message")
            if text_at(system, "role") == "system":
                tools |= {found[0].name: found for found in tools_added(system)}
                for removed in list_at(system, "toolsRemoved"):
                    tools.pop(text_at(removed) or text_at(removed, "name"), None)
                patch = _sections(system)
                if sections and target.sends_updates:
                    entries.append(
                        system_entry(
                            text_at(record, "id"),
                            {k: v for k, v in patch.items() if v},
                            folder,
                            True,
                        )
                    )
                else:
                    changed_at, sections = offset if sections else 0, sections | patch
            edited_at, edit = edits.get(text_at(record, "id"), (0, {}))
            key = offset, edited_at, target
            made[key] = entry = (
                self._made[key]
                if key in self._made
                else _edited(record, offset, edit, edited_at, asked, folder, target)
            )
            if entry:
                entries.append(entry)
                asked |= {part.call_id: part for part in entry.message.parts if part.kind == "call"}
        self._made = made
        if sections:
            prompt = system_entry("system", {k: v for k, v in sections.items() if v}, folder)
            entries.insert(0, replace(prompt, changed_at=changed_at))
        return entries, target.as_declared(list(tools.values()))


def edits_in(records: list[Placed], target: Target) -> dict[str, Placed]:
    """By the id of their target. Versions that store no prompt do not know edits either."""
    return {
        text_at(record, "targetId"): (offset, record)
        for offset, record in records
        if target.stores_prompt and record.get("type") == "context_edit"
    }


def _sections(system: object) -> dict[str, str]:
    """An empty text removes a section."""
    named = value_at(system, "sections")
    sections = (
        {name: text_at(text) for name, text in named.items()} if isinstance(named, dict) else {}
    )
    return {"prompt": text, **sections} if (text := text_at(system, "content")) else sections


def _edited(
    record: Json,
    offset: int,
    edit: Json,
    edited_at: int,
    asked: dict[str, Part],
    folder: str,
    target: Target,
) -> Entry | None:
    if edit and isinstance(record.get("message"), dict):
        record = {
            **record,
            "message": {**record["message"], "content": value_at(edit, "replacement", "content")},
        }
        asked = {}  # a stub shows nothing of the disk
    entry = entry_of(record, offset, asked, folder)
    if entry and edit:
        is_omitted = edit.get("replacement") is None
        message = replace(entry.message, parts=()) if is_omitted else entry.message
        entry = replace(entry, message=message, changed_at=edited_at, call=None)
    if entry and (notes := notes_in(record)):
        entry = replace(entry, notes=notes)
    return entry and request.for_target(entry, target)
