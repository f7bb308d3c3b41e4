"""A fork is the whole log, and one more line that replaces its messages."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from msgspec import Struct

from inspector.core import paths
from inspector.core.clients.base import Resumption
from inspector.core.clients.common import forking
from inspector.core.clients.common.entries import Layout
from inspector.core.clients.common.notes import closing_note
from inspector.core.clients.common.revision import Revision, noted
from inspector.core.clients.gemini_cli.entries import Projection
from inspector.core.clients.gemini_cli.history import Stored, as_forked
from inspector.core.clients.gemini_cli.revision import messages_after
from inspector.core.clients.gemini_cli.transcript import project_of, stores
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.jsonl import Bookmark, decode, open_lines
from inspector.core.loose import text_at
from inspector.core.model import Context, Json, Usage

FORMAT = 1


class Original(Struct, frozen=True):
    path: Path
    bookmark: Bookmark
    header: Json
    folder: str
    messages: list[Stored]
    is_document: bool
    is_early_log: bool


class ForkEditor:
    def __init__(self, layout: Layout, original: Original) -> None:
        if original.header.get("kind") == "subagent":
            raise InspectorError(forking.SUBAGENT)
        self._layout, self._original = layout, original
        self._new_id, self._time = str(uuid4()), forking.now()

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        before = {text_at(stored.message, "id"): stored for stored in self._original.messages}
        stored = list(as_forked(self._messages(plan, usage), before).values())
        return self._layout.context_of(Projection().entries(stored, self._original.folder))

    def fork_path(self, project: Path | None) -> Path:
        minute, suffix = (
            re.sub(":", "-", self._time[:16]),
            "json" if self._original.is_document else "jsonl",
        )
        name = f"session-{minute}-{self._new_id[:8]}.{suffix}"
        return (self._chats(project) or forking.own_folder()) / name

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        """A resumed client ignores the stored usage, so that stays as it was billed."""
        original, messages = self._original, self._messages(plan, usage)
        changes = {"sessionId": self._new_id, "lastUpdated": self._time, "messages": messages}
        note = closing_note(FORMAT, text_at(original.header, "sessionId"))
        if original.is_document:
            last = {"last": text_at(messages[-1], "id")} if messages else {}
            forking.write_records(out, [noted(original.header | changes, note | last)])
            return
        with open_lines(original.path, original.bookmark.end) as file:
            forking.write_records(out, (self._renamed(line) for _, line in file.forward()))
        forking.write_records(out, [noted({"$set": changes}, note)])

    def check_current(self) -> None:
        try:
            forking.check_file(self._original.path, self._original.bookmark)
        except InspectorError:
            if self._original.is_document and self._original.path.is_file():
                raise SessionGrew from None  # a document grows by being written anew
            raise

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        folder = forking.working_folder(self._original.folder, project)
        if self._chats(project) is None:  # the client has not been run in that folder
            return Resumption(self._new_id, folder, (("gemini", "--session-file", str(fork)),))
        copying = forking.copy_steps(fork, self.fork_path(project))
        return Resumption(self._new_id, folder, (*copying, ("gemini", "--resume", self._new_id)))

    def _messages(self, plan: Plan, usage: Mapping[str, Usage]) -> list[Json]:
        revision = Revision(self._layout, plan, usage)
        return messages_after(revision, self._original.messages, self._original.is_early_log)

    def _chats(self, project: Path | None) -> Path | None:
        beside = self._original.path.resolve().parent
        if beside.name == "chats" and not project:
            return beside
        folder = paths.normalise(forking.working_folder(self._original.folder, project))
        return next((s / "chats" for s in stores() if folder and project_of(s) == folder), None)

    def _renamed(self, line: bytes) -> Json | bytes:
        record = decode(line) if b'"sessionId"' in line else None
        if record and "sessionId" in record:
            return record | {"sessionId": self._new_id}
        if record and text_at(record, "$set", "sessionId"):
            return record | {"$set": record["$set"] | {"sessionId": self._new_id}}
        return line
