"""Carries out a plan as changes to records, and writes the session that has them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from msgspec import Struct

from inspector.core.clients.base import Resumption
from inspector.core.clients.common import forking
from inspector.core.clients.common.entries import Layout
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.notes import closing_note
from inspector.core.clients.common.revision import Revision, noted
from inspector.core.clients.pi.branch import Placed, linked
from inspector.core.clients.pi.projection import Projection
from inspector.core.clients.pi.request import Target
from inspector.core.clients.pi.revision import Records
from inspector.core.clients.pi.transcript import store_of
from inspector.core.editing.plan import Plan
from inspector.core.jsonl import Bookmark, LineFile, decode, open_lines
from inspector.core.model import Context, Json, Usage

FORMAT = 1

_FIRST_TREE_VERSION = 2


class Original(Struct, frozen=True):
    path: Path
    bookmark: Bookmark
    identity: str
    folder: str
    is_tree: bool
    branch: list[Placed]
    leaf: str | None
    target: Target


class ForkEditor:
    def __init__(self, layout: Layout, original: Original) -> None:
        self._layout, self._original = layout, original
        self._new_id, self._time = str(uuid4()), forking.now()

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        original = self._original
        branch = self._records(plan, usage, None).branch(original.bookmark.end)
        entries, _ = Projection().entries(branch, original.target, original.folder)
        return self._layout.context_of(entries)

    def fork_path(self, project: Path | None) -> Path:
        store = self._original.path.resolve().parent
        if chosen := os.environ.get("PI_CODING_AGENT_SESSION_DIR"):
            store = Path(chosen).expanduser()
        elif project or store.parent.name != "sessions":
            store = store_of(forking.working_folder(self._original.folder, project))
        return store / f"{re.sub('[:.]', '-', self._time)}_{self._new_id}.jsonl"

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        original, records = self._original, self._records(plan, usage, total)
        with open_lines(original.path, original.bookmark.end) as file:
            has_header = False
            for offset, line in self._lines(file):
                if not has_header and (header := _header_in(line)):
                    has_header, line = True, self._new_header(header)
                inserted = records.inserted if offset == records.cut else []
                forking.write_records(out, [*inserted, records.changed.get(offset, line)])
        closing = {
            "type": "custom",
            "customType": "context-inspector-fork",
            "id": self._new_id[:8],
            "parentId": records.appended[-1]["id"] if records.appended else original.leaf,
            "timestamp": self._time,
        }
        forking.write_records(
            out, [*records.appended, noted(closing, closing_note(FORMAT, original.identity))]
        )

    def check_current(self) -> None:
        forking.check_file(self._original.path, self._original.bookmark)

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        folder = forking.working_folder(self._original.folder, project)
        return Resumption(self._new_id, folder, (("pi", "--session", str(fork)),))

    def _records(self, plan: Plan, usage: Mapping[str, Usage], total: int | None) -> Records:
        original, revision = self._original, Revision(self._layout, plan, usage)
        lowered = {} if total is None else revision.lowered(total)
        return Records(revision, original.branch, original.leaf, original.target, lowered)

    def _lines(self, file: LineFile) -> Iterator[tuple[int, Json | bytes]]:
        """The first format names records by their line, which an insertion would shift."""
        yield from file.forward() if self._original.is_tree else linked(list(peek(file.forward())))

    def _new_header(self, header: Json) -> Json:
        own = {"id": self._new_id, "parentSession": str(self._original.path.absolute())}
        return header | own | ({} if self._original.is_tree else {"version": _FIRST_TREE_VERSION})


def _header_in(line: Json | bytes) -> Json | None:
    record = decode(line) if isinstance(line, bytes) else line
    return record if record and record.get("type") == "session" else None
