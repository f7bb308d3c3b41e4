"""Writes a thread, with all the files that it continues, as one new rollout."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from inspector.core import paths
from inspector.core.clients.base import Resumption
from inspector.core.clients.codex import revision as items
from inspector.core.clients.codex import storage
from inspector.core.clients.codex.events import files_of
from inspector.core.clients.codex.history import Place, read_head
from inspector.core.clients.common import forking
from inspector.core.clients.common.entries import Entry, Layout
from inspector.core.clients.common.notes import MARK, closing_note, notes_in
from inspector.core.clients.common.revision import Change, Revision, noted
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.jsonl import Bookmark, decode, open_lines
from inspector.core.loose import count_at, list_at, text_at, value_at
from inspector.core.model import Context, Json, Usage

FORMAT = 1

_NO_USAGE = dict.fromkeys(
    ("input_tokens", "cached_input_tokens", "output_tokens", "reasoning_output_tokens"), 0
)
_ABOUT_THE_BASE = ("history_base", "forked_from_ordinal_exclusive")


class ForkEditor:
    def __init__(
        self, layout: Layout, path: Path, bookmark: Bookmark, header: Json, identity: str
    ) -> None:
        if value_at(header, "source", "subagent"):
            raise InspectorError(forking.SUBAGENT)
        self._layout, self._path, self._bookmark = layout, path, bookmark
        self._header, self._original = header, identity
        self._folder = paths.normalise(text_at(header, "cwd"))
        self._new_id, self._time = str(uuid4()), datetime.now()

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        revision = Revision(self._layout, plan, usage)
        # Instructions from the header are no record, so a compaction does not touch them.
        from_header = [change.entry for change in revision.compacted if not change.entry.origin]
        entries = [
            *from_header,
            *self._replacement(revision),
            *(items.revised(change, self._folder) for change in revision.kept),
            *items.restored(revision),
        ]
        return self._layout.context_of(entries)

    def fork_path(self, project: Path | None) -> Path:
        name = f"sessions/%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{self._new_id}.jsonl"
        return storage.root_of(self._path.absolute()) / self._time.strftime(name)

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        header = self._new_header()
        records = self._records(header, Revision(self._layout, plan, usage), total)
        if "history_base" in header or header.get("history_mode") == "paginated":
            ordinals = count(count_at(header, "history_base", "end_ordinal_exclusive"))
            records = (
                r | {"ordinal": next(ordinals)} if isinstance(r, dict) else r for r in records
            )
        forking.write_records(out, records)

    def check_current(self) -> None:
        if storage.current(self._path, search_all=False) != self._path:  # a rollback moved it
            raise SessionGrew
        forking.check_file(self._path, self._bookmark)

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        steps = (
            *forking.copy_steps(fork, self.fork_path(project)),
            ("codex", "resume", self._new_id),
        )
        return Resumption(self._new_id, forking.working_folder(self._folder, project), steps)

    def _replacement(self, revision: Revision) -> list[Entry]:
        from_header = {change.entry.id for change in revision.compacted if not change.entry.origin}
        entries = items.replacement_history(revision, self._folder)
        return [entry for entry in entries if entry.id not in from_header]

    def _new_header(self) -> Json:
        """A file that is continued but cannot be found stays a reference."""
        with open_lines(files_of(self._path)[-1].path) as file:
            base = read_head(file)[0].get("history_base")
        header = {key: value for key, value in self._header.items() if key not in _ABOUT_THE_BASE}
        own = {"id": self._new_id, "session_id": self._new_id, "forked_from_id": self._original}
        return header | own | ({"history_base": base} if base else {})

    def _records(self, header: Json, revision: Revision, total: int) -> Iterator[Json | bytes]:
        changes: dict[Place, list[Change]] = {}
        for change in revision.kept:
            if change.entry.origin:
                changes.setdefault(change.entry.origin.place, []).append(change)
        cut = revision.kept[0].entry.origin.place if revision.compaction else None
        state = _State()
        yield _record("session_meta", header)
        for place, record in self._original_records():
            if isinstance(record, bytes):
                yield record
                continue
            if place == cut:
                compacted = _compacted(
                    _record("compacted", {"message": ""}), self._replacement(revision)
                )
                yield compacted | {"timestamp": record.get("timestamp", compacted["timestamp"])}
                yield from state.told()
            state.take(record)
            own = changes.get(place, [])
            yield self._revised(record, own) if any(c.is_made for c in own) else record
        yield from (_record("response_item", entry.wire) for entry in items.restored(revision))
        last = next((change.usage for change in revision.kept[::-1] if change.entry.call), None)
        closing = state.token_count(last.input + last.output if last else total)
        yield noted(closing, closing_note(FORMAT, self._original))

    def _original_records(self) -> Iterator[tuple[Place, Json | bytes]]:
        """Oldest first, without each file's header. A line that does not parse stays bytes."""
        for part in reversed(files_of(self._path)):
            end, has_header = part.continued_from, False
            with open_lines(part.path, self._bookmark.end if end is None else None) as file:
                for offset, line in file.forward():
                    record = decode(line)
                    if record and record.get("type") == "session_meta" and not has_header:
                        has_header = True
                    elif end is None or count_at(record, "ordinal") < end:
                        yield (part.path, offset), record or line

    def _revised(self, record: Json, changes: list[Change]) -> Json:
        entries = [items.revised(change, self._folder) for change in changes]
        if record.get("type") == "compacted":
            return _compacted(record, entries)
        # An output that stays is kept whole: the entry has only what is sent of it.
        payload = entries[0].wire if changes[0].texts else record["payload"]
        if changes[0].texts and "output" in payload:
            payload = payload | {"output": changes[0].texts[0]}
        return noted(record | {"payload": payload}, entries[0].notes)


class _State:
    """What the client goes by, as of the records so far."""

    def __init__(self) -> None:
        self._world: list[Json] = []
        self._turn: list[Json] = []
        self._counted: Json = {}

    def take(self, record: Json) -> None:
        if record.get("type") == "world_state":
            self._world = [*([] if value_at(record, "payload", "full") else self._world), record]
        elif record.get("type") == "turn_context":
            self._turn = [record]
        elif value_at(record, "payload", "info", "last_token_usage"):
            self._counted = record["payload"]

    def told(self) -> list[Json]:
        """Without these after a compaction, the client adds its whole opening again."""
        return [*self._world, *self._turn]

    def token_count(self, tokens: int) -> Json:
        """The client trusts the last one. As after its own compaction, only the total is set."""
        spent = {"total_token_usage": _NO_USAGE | {"total_tokens": 0}}
        last = {"last_token_usage": _NO_USAGE | {"total_tokens": tokens}}
        info = spent | notes_in(self._counted, "info") | last
        return _record("event_msg", self._counted | {"type": "token_count", "info": info})


def _record(kind: str, payload: Json) -> Json:
    return {"timestamp": forking.now(), "type": kind, "payload": payload}


def _compacted(record: Json, entries: list[Entry]) -> Json:
    """A compaction's record with these items. Those that the client does not send stay."""
    history = list(list_at(record, "payload", "replacement_history"))
    numbers = [entry.origin.number for entry in entries] if history else range(len(entries))
    history = history or [None] * len(entries)
    notes = dict(notes_in(record, MARK, "items"))
    for number, entry in zip(numbers, entries, strict=True):
        history[number] = entry.wire
        notes |= {str(number): entry.notes} if entry.notes else {}
    payload = record["payload"] | {"replacement_history": history}
    return record | {"payload": payload, MARK: {"items": notes}}
