"""A session being followed, in the database or in an export."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.common import memory
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import Entry, EntryConversation, Layout
from inspector.core.clients.events import Moment
from inspector.core.clients.opencode import entries as project
from inspector.core.clients.opencode.events import Events
from inspector.core.clients.opencode.store import Database, Export, Stored, connect, journal_of
from inspector.core.loose import text_at
from inspector.core.model import Context, Source
from inspector.core.wire import gemini, responses
from inspector.core.workspace.files import Workspace, stamp

KEY, NAME = "opencode", "OpenCode"

_OUTPUT_ALLOWANCE = 32_000
_MEMORY_NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")


def _own_memory() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode/AGENTS.md"


class Transcript:
    def __init__(self, path: Path, session: str | None, end: int | None = None) -> None:
        """`session` is None for an export. With `end`, it shows only so many messages."""
        self.path, self._session, self._end = path, session, end
        self._revert: object = None
        self.generation = 0
        self._assembly = Assembly(KEY)
        self._stamps: object = None
        self._parsed: dict[Any, Stored] = {}
        self._messages: list[Stored] = []
        self._entries: dict[tuple[Stored, project.Model], list[Entry]] = {}
        self.refresh()

    @property
    def agent_folders(self) -> list[Path]:
        return self.own_memory

    @property
    def side_folders(self) -> list[Path]:
        return [self.path.parent / "tool-output"]

    @property
    def own_memory(self) -> list[Path]:
        return [_own_memory()]

    @contextmanager
    def _store(self, parsed: dict[Any, Stored]) -> Iterator[Database | Export]:
        if self._session is None:
            yield Export(self.path)
        else:
            with connect(self.path) as database:
                yield Database(database, self._session, parsed)

    def refresh(self) -> bool:
        stamps = stamp(self.path), stamp(journal_of(self.path))
        if stamps == self._stamps:
            return False
        before = self._messages
        with self._store(self._parsed) as store:
            self._info, self.identity = store.info, text_at(store.info, "id")
            self.folder = paths.normalise(text_at(store.info, "directory"))
            revert, self._revert = self._revert, store.info.get("revert")
            # The next prompt deletes what a revert hides, so the messages have to be counted again.
            self.generation += bool(revert) and revert != self._revert
            if self._end is None:
                self._messages = project.current(store.messages(True), self._revert)
            else:
                self._messages = project.as_they_were(store.messages(True, self._end))
            self._first = list(islice(store.messages(newest_first=False), 2))
            self._parsed = store.parsed if isinstance(store, Database) else {}
        self._stamps = stamps
        return self._messages != before

    def context(self, workspace: Workspace) -> Context:
        messages, path, is_database = self._messages, self.path, self._session is not None
        newest = max(messages, key=lambda stored: text_at(stored.info, "id"), default=None)
        model = project.model_of(newest.info) if newest else ("", "")
        self._entries = {
            (stored, model): self._entries.get((stored, model))
            or project.entries_of(stored, model, self.folder)
            for stored in messages
        }
        entries = [entry for made in self._entries.values() for entry in made]
        inferred = memory.inferred_files(workspace, self.own_memory, _MEMORY_NAMES)
        unknowns = [
            "The system prompt, tools and environment are not stored; they count as unlogged.",
            "The plan agent's reminders, and what plugins change, are never stored.",
            *([memory.READ_FROM_DISK] if inferred else []),
        ]
        if project.shape_for(model) in (responses, gemini):
            unknowns.append(
                "The preview for this provider has not been checked against the client."
            )

        def subagent(call_id: str) -> Source | None:
            parts = (
                part
                for stored in messages
                for part in stored.parts
                if part.get("callID") == call_id
            )
            child = next((text_at(part, "state", "metadata", "sessionId") for part in parts), "")
            return Source(path, child) if child and is_database else None

        info = self._info

        def editor(layout: Layout) -> Editor:
            from inspector.core.clients.opencode.fork import ForkEditor, Original

            store = partial(self._store, {})
            return ForkEditor(layout, Original(store, info, messages, model, self.folder))

        shape = project.shape_for(model)
        render = partial(project.render, model, memory.stand_in_prompt(inferred))
        return self._assembly.context(
            EntryConversation(entries, render, tuple(unknowns), shape, editor, subagent),
            model[1] or None,
            self.folder,
            guessed_limits(model[1], entries, _OUTPUT_ALLOWANCE),
            inferred=inferred,
            opening=[
                e for stored in self._first for e in project.entries_of(stored, model, self.folder)
            ],
            # Of a row that does not parse, the store keeps only the id.
            skipped_lines=sum(row.keys() == {"id"} for m in messages for row in (m.info, *m.parts)),
        )

    def events(self) -> Events:
        return Events(Source(self.path, self._session), lambda: self._store({}))

    def until(self, moment: Moment) -> Transcript:
        return Transcript(self.path, self._session, moment.place)
