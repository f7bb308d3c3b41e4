"""What a fork notes on the records that it changes. Agents ignore it; docs/forks.md lists it."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from inspector.core import marks
from inspector.core.facts import FileEdit, FileWrite
from inspector.core.loose import count_at, text_at, value_at
from inspector.core.model import Call, Item, Json, Kind, Section, Usage

MARK = "inspector"

_USAGE_FIELDS = ("input", "output", "cache_read", "cache_write", "cache_write_1h")
_KINDS = {kind.value: kind for kind in Kind}
_SECTIONS = {section.value: section for section in Section}


def notes_in(holder: Any, *keys: str) -> Json:
    found = value_at(holder, *keys or (MARK,))
    return found if isinstance(found, dict) else {}


def usage_note(usage: Usage) -> Json:
    return {name: figure for name in _USAGE_FIELDS if (figure := getattr(usage, name))}


def _noted_usage(notes: Json, key: str) -> Usage | None:
    if not count_at(notes, key, "input"):
        return None
    return Usage(*(count_at(notes, key, name) for name in _USAGE_FIELDS))


def as_adjusted(call: Call, notes: Json) -> Call:
    """With the figures that it would have had in the fork."""
    usage = _noted_usage(notes, "adjusted")
    return replace(call, usage=usage, adjusted=True) if usage else call


def as_billed(call: Call, notes: Json) -> Call:
    """For formats in which a fork has to lower the record's own figures."""
    usage = _noted_usage(notes, "billed")
    return replace(call, usage=usage) if usage else call


def item_note(item: Item) -> Json:
    """What can no longer be told from an item's place and text, once it is moved or replaced."""
    section = Section.HISTORY if item.section is Section.USER else item.section
    return {"id": item.id, "kind": item.kind.value, "section": section.value, "label": item.label}


def as_noted(item: Item, note: Json) -> Item:
    kind = _KINDS.get(text_at(note, "kind"), item.kind)
    label = text_at(note, "label") or item.label
    item = replace(
        item,
        id=text_at(note, "id") or item.id,
        kind=kind,
        section=_SECTIONS.get(text_at(note, "section"), item.section),
        label=item.label if kind in (Kind.PROMPT, Kind.REPLY) else label,
        facts=item.facts if kind is item.kind else (),
    )
    return as_evicted(item, item.text) if note.get("evicted") else item


def is_stub(kind: Kind, text: str) -> bool:
    """A message or memory file with one sentence overruled still says all the rest."""
    return marks.is_marked(text) and (kind is Kind.RESULT or not text.startswith("[Overruled"))


def as_evicted(item: Item, text: str) -> Item:
    """What a call did to files still happened; what its result showed of them is gone."""
    changes = tuple(fact for fact in item.facts if isinstance(fact, FileEdit | FileWrite))
    return replace(item, evicted=True, facts=changes + marks.facts_of_marked(text))


def closing_note(version: int, original: str) -> Json:
    return {"format": version, "forkOf": original}


def is_unused_fork(
    newest_first: Iterable[tuple[int, Json]], is_turn: Callable[[Json], bool]
) -> bool:
    """Whether nothing has been said since a fork's last record."""
    for _, record in newest_first:
        if "forkOf" in notes_in(record):
            return True
        if is_turn(record):
            break
    return False
