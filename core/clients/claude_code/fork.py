"""Carries out a plan as changes to rows, and writes the session that has them."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.projection import Projection
from inspector.core.clients.claude_code.records import FORK_RECORD, Row, parse_row
from inspector.core.clients.claude_code.revision import Revision
from inspector.core.clients.claude_code.rounds import cut_rounds
from inspector.core.clients.claude_code.tree import Chain, Tree
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import text_at
from inspector.core.model import Context, Json, Usage
from inspector.core.text import compact_json

FORMAT = 1  # of the closing record, and of the marks on rows

_SESSION_ID = re.compile(rb'"sessionId": ?"[\w-]*"')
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
            for revised in [_reparsed(record, row) for record in records] or [row]:
                tree.add(revised)
        chain = Chain(tree, original.leaf)
        rounds = cut_rounds(chain, revision.inherited)
        changed = replace(original, chain=tuple(chain.rows), rounds=rounds, is_unused_fork=True)
        return Projection().context(changed)

    def fork_path(self, project: Path | None) -> Path:
        conversation = self._conversation
        store = conversation.source.path.resolve().parent
        if project or store.parent.name != "projects":
            store = storage.project_store(self._folder(project))
        return store / f"{self._new_id}.jsonl"

    def write_fork(self, plan: Plan, usage: Mapping[str, Usage], path: Path, out: BinaryIO) -> None:
        original, identity = self._conversation, self._id_of(path)
        revision = Revision(original, plan, usage)
        start = min(row.offset for row in original.chain)

        def write(record: Json) -> None:
            own = {**record, "sessionId": identity} if "sessionId" in record else record
            out.write(compact_json(own).encode() + b"\n")

        with open_lines(original.source.path) as file:
            if not file.continues(original.bookmark):
                raise InspectorError(f"{original.source.path} was rewritten; make the plan again.")
            for offset, line in file.forward(0, original.bookmark.end):
                # History before the context is most of a large file, and needs no parsing.
                record = decode(line) if offset >= start else None
                if record is None:
                    line = _SESSION_ID.sub(b'"sessionId":"%b"' % identity.encode(), line)
                    out.write(line.rstrip(b"\r\n") + b"\n")
                else:
                    for revised in revision.records_for(text_at(record, "uuid")) or [record]:
                        write(revised)
        write({"type": "last-prompt", "leafUuid": original.leaf, "sessionId": identity})
        write({"type": FORK_RECORD, "format": FORMAT, "forkOf": original.source.path.stem})

    def resume_command(self, fork: Path, project: Path | None) -> str:
        state, folder, name = self._conversation.state, self._folder(project), self._id_of(fork)
        model = ["--model", state.model] if state.switched and state.model else []
        steps = [["cd", folder or "."]]
        if fork.stem != name or fork.parent.parent.name != "projects":
            # The client looks for a session only among its own, under its id.
            home = self.fork_path(project).parent
            steps += [["mkdir", "-p", str(home)], ["cp", "-np", str(fork), f"{home / name}.jsonl"]]
        return " && ".join(map(shlex.join, [*steps, ["claude", "--resume", name, *model]]))

    def _id_of(self, fork: Path) -> str:
        """A file named after the original must not pass for it."""
        is_own = _UUID.fullmatch(fork.stem) and fork.stem != self._conversation.source.path.stem
        return fork.stem if is_own else self._new_id

    def _folder(self, project: Path | None) -> str:
        return str(project.resolve()) if project else self._conversation.head.folder


def _reparsed(record: Json, place_of: Row) -> Row:
    row, _ = parse_row(record, place_of.offset)
    assert row is not None  # every revised record has a uuid
    return row
