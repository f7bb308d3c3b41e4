"""A log has no agent to resume it, so a plan's result is the edited request."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from inspector.core.clients.api_log.projection import SUMMARY_FRAME, meanings_of
from inspector.core.clients.base import Resumption
from inspector.core.clients.common.entries import Entry, Layout, part_keys
from inspector.core.clients.common.forking import write_records
from inspector.core.clients.common.revision import Change, Revision, stable_id
from inspector.core.editing.plan import Plan
from inspector.core.model import Context, Json, Usage
from inspector.core.wire.parts import Message, Part, Texts, text_part
from inspector.core.wire.shapes import Shape


class RequestEditor:
    def __init__(
        self, layout: Layout, shape: Shape, log: Path, check_current: Callable[[], None]
    ) -> None:
        self._layout, self._shape, self._log, self._check = layout, shape, log, check_current

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        return self._layout.context_of(list(self._entries(Revision(self._layout, plan, usage))))

    def fork_path(self, project: Path | None) -> Path:
        log = self._log.resolve()
        return log.parent / f"{log.stem}.edited-{secrets.token_hex(4)}.json"

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        write_records(out, [self.edited(plan, usage).conversation.next_request().body])

    def check_current(self) -> None:
        self._check()

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        return Resumption(str(fork.resolve()))

    def _entries(self, revision: Revision) -> Iterator[Entry]:
        if revision.compaction:
            place, summary = revision.summary_place, revision.compaction.summary
            yield from self._carried(revision.compacted[:place])
            yield from self._new(revision.new_id("summary"), text_part(summary.join(SUMMARY_FRAME)))
            yield from self._carried(revision.compacted[place:])
        for change in revision.kept:
            entry = self._revised(change, change.texts) if change.texts else change.entry
            notes = entry.notes | {k: v for k, v in change.notes().items() if k == "adjusted"}
            yield replace(entry, notes=notes) if change.usage else entry
        for name in list(revision.restored)[:1]:
            yield from self._new(stable_id(name, "results"), *revision.missing_results())
        for name, text in revision.restored.items():
            yield from self._new(name, text_part(text))

    def _carried(self, changes: list[Change]) -> Iterator[Entry]:
        for change in changes:
            entry, texts = change.entry, change.texts_of_copy()
            if entry.wire is None or not change.items:  # the system prompt, or the tools
                yield replace(entry, call=None)
            elif change.carried:
                copy = replace(self._revised(change, texts) if texts else entry, call=None)
                if entry.message.role == "assistant":  # with its id, it would need its reasoning
                    copy = replace(copy, wire={k: v for k, v in copy.wire.items() if k != "id"})
                yield copy

    def _revised(self, change: Change, texts: Texts) -> Entry:
        """Only ids are noted: the written request has no room for more, and has to read alike."""
        wire = self._shape.revise(change.entry.wire, texts)
        entry = replace(
            self._entry(change.entry.id, wire), call=change.entry.call, time=change.entry.time
        )
        kept = [item for at, item in enumerate(change.items) if texts.get(at) != ""]
        keys = part_keys(entry.message.parts)
        parts = {key: {"id": item.id} for key, item in zip(keys, kept, strict=False)}
        return replace(entry, notes={"parts": parts})

    def _new(self, name: object, *parts: Part) -> Iterator[Entry]:
        for number, wire in enumerate(self._shape.write([Message("user", parts)]) if parts else ()):
            yield self._entry(f"{name}:{number}", wire)

    def _entry(self, identity: str, wire: Json | None) -> Entry:
        message = self._shape.read_message(wire) if wire else Message("assistant", ())
        return Entry(identity, message, meanings=meanings_of(message), wire=wire)
