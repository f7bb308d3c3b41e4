"""Carries out a plan as changes to rows, and writes the session that has them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from msgspec.structs import replace

from inspector.core.clients.base import Resumption
from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.projection import Projection
from inspector.core.clients.claude_code.records import FORK_RECORD, Row, parse_row
from inspector.core.clients.claude_code.revision import Revision
from inspector.core.clients.claude_code.rounds import cut_rounds
from inspector.core.clients.claude_code.tree import Chain, Tree
from inspector.core.clients.common.forking import (
    check_file,
    copy_steps,
    working_folder,
    write_records,
)
from inspector.core.clients.common.notes import closing_note
from inspector.core.editing.plan import Plan
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import text_at
from inspector.core.model import Context, Json, Usage

FORMAT = 2  # of the closing record, and of the marks on rows

_SESSION_ID = re.compile(rb'"sessionId": ?"[\w-]*"')
_MODEL = re.compile(r"\w[\w.:/@\[\]-]*", re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class ForkEditor:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._new_id = str(uuid4())

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        original = self._conversation
        revision, tree = Revision(original, plan, usage), Tree()
        for row in original.rows():
            records = revision.records_for(row.uuid)
            for revised in [_reparsed(record, row.offset) for record in records] or [row]:
                tree.add(revised)
        for place, record in enumerate(revision.appended, original.bookmark.end):
            tree.add(_reparsed(record, place))
        chain = Chain(tree, revision.leaf)
        rounds = cut_rounds(chain, revision.inherited)
        changed = replace(
            original,
            leaf=revision.leaf,
            chain=tuple(chain.rows),
            rounds=rounds,
            is_unused_fork=True,
        )
        return Projection().context(changed)

    def fork_path(self, project: Path | None) -> Path:
        conversation = self._conversation
        store = conversation.source.path.resolve().parent
        if project or store.parent.name != "projects":
            store = storage.project_store(self._folder(project))
        return store / f"{self._new_id}.jsonl"

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        original, identity = self._conversation, self._id_of(path)
        revision = Revision(original, plan, usage)
        start = min((row.offset for row in original.chain), default=0)

        def write(records: list[Json]) -> None:
            own = (r | {"sessionId": identity} if "sessionId" in r else r for r in records)
            write_records(out, own)

        with open_lines(original.source.path) as file:
            for offset, line in file.forward(0, original.bookmark.end):
                # History before the context is most of a large file, and needs no parsing.
                record = decode(line) if offset >= start else None
                if record is None:
                    named = b'"sessionId":"%b"' % identity.encode()
                    write_records(out, [_SESSION_ID.sub(named, line)])
                else:
                    write(revision.records_for(text_at(record, "uuid")) or [record])
        pointer = {"type": "last-prompt", "leafUuid": revision.leaf, "sessionId": identity}
        closing = {"type": FORK_RECORD} | closing_note(FORMAT, original.source.path.stem)
        write([*revision.appended, pointer, closing])

    def check_current(self) -> None:
        check_file(self._conversation.source.path, self._conversation.bookmark)

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        state, name = self._conversation.state, self._id_of(fork)
        model = state.model if state.switched and _MODEL.fullmatch(state.model or "") else None
        is_at_home = fork.stem == name and fork.parent.parent.name == "projects"
        home = fork if is_at_home else self.fork_path(project).with_stem(name)
        resume = ("claude", "--resume", name, *(("--model", model) if model else ()))
        return Resumption(name, self._folder(project), (*copy_steps(fork, home), resume))

    def _id_of(self, fork: Path) -> str:
        """A file named after the original must not pass for it."""
        is_own = _UUID.fullmatch(fork.stem) and fork.stem != self._conversation.source.path.stem
        return fork.stem if is_own else self._new_id

    def _folder(self, project: Path | None) -> str:
        return working_folder(self._conversation.head.folder, project)


def _reparsed(record: Json, offset: int) -> Row:
    row, _ = parse_row(record, offset)
    assert row is not None  # every revised record has a uuid
    return row
