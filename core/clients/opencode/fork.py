"""A fork is an export under new ids, which OpenCode imports. Its database is never written."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from inspector.core.clients.base import Resumption
from inspector.core.clients.common import forking
from inspector.core.clients.common.entries import Layout
from inspector.core.clients.common.notes import MARK, closing_note, notes_in
from inspector.core.clients.common.revision import Revision
from inspector.core.clients.opencode.entries import Model, current, entries_of, unreverted
from inspector.core.clients.opencode.revision import Messages
from inspector.core.clients.opencode.store import FORKED, Database, Export, Stored, original_id
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.loose import text_at
from inspector.core.model import Context, Json, Usage

FORMAT = 1

_NOT_INHERITED = ("revert", "share")
_ID_KEYS = ("id", "parentID", "tail_start_id")


class Original(Struct, frozen=True):
    store: Callable[[], AbstractContextManager[Database | Export]]
    info: Json
    messages: list[Stored]  # those that are sent
    model: Model
    folder: str


class ForkEditor:
    def __init__(self, layout: Layout, original: Original) -> None:
        if original.info.get("parentID"):
            raise InspectorError(forking.SUBAGENT)
        self._layout, self._original = layout, original
        self._time, self._tag = time.time_ns() // 10**6, secrets.token_hex(5)
        # As the client's own: session ids begin with a time that counts down.
        self._new_id = f"ses_{~(self._time << 12) & (1 << 48) - 1:012x}{secrets.token_hex(7)}"

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        original = self._original
        sent = Messages(
            Revision(self._layout, plan, usage), original.messages, original.model, {}
        ).sent()
        return self._layout.context_of(
            [
                entry
                for stored in sent
                for entry in entries_of(stored, original.model, original.folder)
            ]
        )

    def fork_path(self, project: Path | None) -> Path:
        return forking.own_folder() / f"{self._new_id}.json"

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        original, revision = self._original, Revision(self._layout, plan, usage)
        changes = Messages(revision, original.messages, original.model, revision.lowered(total))
        stored = list(self._all_messages(changes))
        messages = [self._exported(message) for message in stored]
        notes = closing_note(FORMAT, text_at(original.info, "id")) | {
            "last": messages[-1]["info"]["id"] if messages else "",
            "messages": {original_id(s.info): s.info[MARK] for s in stored if MARK in s.info},
        }
        info = {key: value for key, value in original.info.items() if key not in _NOT_INHERITED}
        info |= {
            "id": self._new_id,
            "title": text_at(info, "title").removesuffix(" (fork)") + " (fork)",
            "time": {"created": self._time, "updated": self._time},
            "metadata": notes_in(info, "metadata") | {MARK: notes},
        }
        forking.write_records(out, [{"info": info, "messages": messages}])

    def check_current(self) -> None:
        """Rows are updated in place, so only their content tells."""
        with self._original.store() as store:
            now = current(store.messages(newest_first=True), store.info.get("revert"))
        if [(s.info, s.parts) for s in now] != [(s.info, s.parts) for s in self._original.messages]:
            raise SessionGrew

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        steps = ("opencode", "import", str(fork)), ("opencode", "--session", self._new_id)
        return Resumption(
            self._new_id, forking.working_folder(self._original.folder, project), steps
        )

    def _all_messages(self, changes: Messages) -> Iterator[Stored]:
        """Without those that a revert hides, which the next prompt would delete."""
        with self._original.store() as store:
            for stored in unreverted(store.messages(newest_first=False), store.info.get("revert")):
                name = original_id(stored.info)
                yield from changes.inserted if name == changes.cut else ()
                yield changes.changed.get(name, stored)
        yield from changes.appended

    def _exported(self, stored: Stored) -> Json:
        """An import skips ids that it knows, so all are new. They keep their order."""

        def renamed(record: Json) -> Json:
            ids = {
                k: original_id(record, k) + FORKED + self._tag for k in _ID_KEYS if record.get(k)
            }
            return record | ids | {"sessionID": self._new_id}

        info = renamed({key: value for key, value in stored.info.items() if key != MARK})
        parts = [renamed(part) | {"messageID": info.get("id")} for part in stored.parts]
        return {"info": info, "parts": parts}
