"""A plan as one record. Its preview is the log read with that record at its end."""

from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import asdict

from inspector.core.clients.base import Editor, Resumption
from inspector.core.clients.common.entries import Layout
from inspector.core.clients.common.forking import check_file, write_records
from inspector.core.clients.common.revision import check_stubs, is_carried, stable_id
from inspector.core.clients.native.lines import Mark, line_of
from inspector.core.clients.native.projection import Projection, View
from inspector.core.clients.native.records import (
    Change,
    Document,
    Edit,
    Figures,
    Record,
    Summary,
    Undo,
    stamp,
)
from inspector.core.clients.native.storage import store_of
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.jsonl import Bookmark, decode, open_lines
from inspector.core.loose import text_at
from inspector.core.model import Context, Usage
from inspector.core.text import plural

_OVERTAKING = ("edit", "undo", "clear", "prefix")


class LogEditor(Struct, frozen=True, eq=False):
    path: Path
    bookmark: Bookmark
    view: View
    layout: Layout
    projection: Projection

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        edit, standing = self._record(plan, usage), self.view.standing.copy()
        standing.take(Mark(self.bookmark.end, edit.type, edit.id, record=edit), {})
        made = {slot.mark.id: slot.mark.record for slot in standing.slots if slot.mark.record}
        view = View(self.view.header, standing, {**self.view.records, **made})
        return self.projection.twin().context(view, _no_editor)

    def append(
        self, plan: Plan, usage: Mapping[str, Usage], growth: int, is_automatic: bool = False
    ) -> None:
        self._write(self._record(plan, usage, growth, is_automatic))

    def last_edit(self) -> str | None:
        for edit in self.view.standing.undoable[-1:]:
            done = ["a summary"] * bool(edit.summary)
            done += [plural(len(edit.changes), "changed item")] * bool(edit.changes)
            done += [plural(len(edit.restored), "restored text")] * bool(edit.restored)
            return " and ".join(done) or "no change"
        return None

    def undo(self) -> None:
        if not (edits := self.view.standing.undoable):
            raise InspectorError(
                "There is no edit to undo since the agent last compacted by itself or cleared."
            )
        self._write(Undo(type="undo", edit=edits[-1].id, **stamp()))

    def _write(self, record: Record) -> None:
        """New turns leave a plan as good as it was, so a busy agent cannot hold it up."""
        from inspector.core.clients.native.appending import append, locked

        with locked(self.path):
            with open_lines(self.path) as file:
                if not file.continues(self.bookmark):
                    raise InspectorError(f"{self.path} was rewritten; make the plan again.")
                lines = file.forward(self.bookmark.end)
                if any(text_at(decode(line), "type") in _OVERTAKING for _, line in lines):
                    raise SessionGrew
            append(self.path, record)

    def _record(
        self, plan: Plan, usage: Mapping[str, Usage], growth: int = 0, is_automatic: bool = False
    ) -> Edit:
        check_stubs((item for _, items in self.layout.entries for item in items), plan)
        changes = [
            Change(record=e.origin.record, message=e.origin.message, part=at, text=text)
            for e, items in self.layout.entries
            for at, item in zip(e.origin.parts, items, strict=True)
            if (text := plan.stubs.get(item.id)) is not None
        ]
        return Edit(
            type="edit",
            id=stable_id(self.view.header.id, self.bookmark.end).hex[:16],
            time=stamp()["time"],
            trigger="auto" if is_automatic else "manual",
            changes=changes,
            summary=self._summary(plan),
            restored=list(plan.restored),
            growth=growth,
            usage={call: Figures(**asdict(figures)) for call, figures in usage.items()},
        )

    def _summary(self, plan: Plan) -> Summary | None:
        """The cache is lost anyway, so the best documents move to where attention is best."""
        if plan.compaction is None:
            return None
        entries, records = self.layout.entries, self.view.records
        keys = (e.origin.record for e, items in entries if any(is_carried(i, plan) for i in items))
        carried = [records[key] for key in dict.fromkeys(keys) if key in records]
        documents = [record for record in reversed(carried) if isinstance(record, Document)]
        best = [document.id for document in sorted(documents, key=lambda d: -d.priority)]
        return Summary(
            text=plan.compaction.summary,
            first_kept=plan.compaction.first_kept_call,
            front=[*best[1::2], *(record.id for record in carried if record.id not in best)],
            back=best[::2][::-1],
        )

    def fork_path(self, project: Path | None) -> Path:
        return store_of(project or Path(self.view.header.folder)) / f"{uuid4()}.jsonl"

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        out.write(line_of(self.view.header.model_copy(update={"id": self._fork_id(path)})))
        with open_lines(self.path, self.bookmark.end) as file:
            lines = (line for _, line in file.forward())
            next(lines)
            write_records(out, lines)
        out.write(line_of(self._record(plan, usage)))

    def check_current(self) -> None:
        check_file(self.path, self.bookmark)

    def resumption(self, fork: Path, project: Path | None) -> Resumption:
        return Resumption(self._fork_id(fork))

    def _fork_id(self, path: Path) -> str:
        return str(stable_id(self.view.header.id, self.bookmark.end, path))


def _no_editor(_: Layout) -> Editor:
    raise InspectorError("A preview cannot be edited; change its plan.")
