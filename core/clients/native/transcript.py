"""A log being followed, by the inspector or by its own agent."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from operator import attrgetter
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.common.entries import Layout
from inspector.core.clients.common.log import FollowedLog
from inspector.core.clients.events import Moment
from inspector.core.clients.native.events import AsSent, Events
from inspector.core.clients.native.lines import BadLineError, Mark, mark_of, record_at, record_in
from inspector.core.clients.native.projection import Projection, View
from inspector.core.clients.native.records import Header, Record
from inspector.core.clients.native.standing import replay
from inspector.core.clients.native.storage import HEADER, VERSION
from inspector.core.errors import InspectorError
from inspector.core.jsonl import LineFile, decode, open_lines
from inspector.core.loose import count_at, text_at
from inspector.core.model import Context, Finding, Severity
from inspector.core.text import plural
from inspector.core.wire.request import Request
from inspector.core.workspace.files import Workspace

_PLACE = attrgetter("place")


class Transcript(FollowedLog):
    """It keeps a mark for each record, and the text of only those in the context."""

    @property
    def identity(self) -> str:
        return self.header.id

    @property
    def folder(self) -> str:
        return paths.normalise(self.header.folder)

    @property
    def agent_folders(self) -> list[Path]:
        return []

    side_folders = own_memory = agent_folders

    def load(self, file: LineFile) -> None:
        self.header = _header_of(file, self.path)
        self.marks: list[Mark] = []
        self._places: dict[str, int] = {}
        self._faults: dict[int, str] = {}
        self.turns: dict[str, Record] = {}
        self._projection = Projection()
        self._mark(file, 0)
        self.standing = replay(self.marks, self._places)
        self._read_slots(file)

    def extend(self, file: LineFile, start: int) -> bool:
        new = self._mark(file, start)
        if any(mark.type == "undo" for mark in new):
            self.standing = replay(self.marks, self._places)
        else:
            self.standing = self.standing.copy()
            for mark in new:
                self.standing.take(mark, self._places)
        self._read_slots(file)
        return True

    def _mark(self, file: LineFile, start: int) -> list[Mark]:
        known = len(self.marks)
        for place, line in file.forward(start):
            try:
                mark = mark_of(place, line)
                if mark and self._places.setdefault(mark.id, place) != place:
                    raise BadLineError("has the id of an earlier record")
            except BadLineError as fault:
                self._faults[place] = str(fault)
            else:
                self.marks += [mark] if mark else []
        return self.marks[known:]

    def _read_slots(self, file: LineFile) -> None:
        known, records = self.turns, {}
        for mark in (slot.mark for slot in self.standing.slots):
            try:
                records[mark.id] = known.get(mark.id) or record_at(file, mark)
            except BadLineError as fault:
                self._faults[mark.place] = str(fault)
        self.turns, self.skipped_lines = records, len(self._faults)

    def context(self, workspace: Workspace | None = None) -> Context:
        """The log holds all that is sent, so the disk is not needed."""
        view, path = View(self.header, self.standing, self.turns), self.path
        bookmark, projection = self.bookmark, self._projection

        def editor(layout: Layout) -> Editor:
            from inspector.core.clients.native.editor import LogEditor

            return LogEditor(path, bookmark, view, layout, started)

        replies = (slot.mark for slot in reversed(view.standing.slots) if slot.mark.type == "reply")
        last_sent = partial(copy(self)._request_of, next(replies, None))
        context = projection.context(view, editor, last_sent, self._damage(), self.skipped_lines)
        started = projection.twin()
        return context

    def _damage(self) -> list[Finding]:
        if not self._faults:
            return []
        place, fault = min(self._faults.items())
        count = plural(len(self._faults), "line")
        message = f"{count} of the log could not be used. The one at byte {place:,} {fault}."
        fix = (
            "A writer that is killed leaves one such line. Otherwise, check it against the schema."
        )
        return [Finding("damage", Severity.LOW, (), message, fix, topic="lines")]

    def _request_of(self, reply: Mark | None) -> Request | None:
        if reply:
            with suppress(InspectorError):  # the file is gone, which the headline says
                past = self._showing(self._seen_by(reply))
                return Request(past.context().conversation.next_request().body)
        return None

    def _seen_by(self, reply: Mark) -> list[Mark]:
        saw = self._places.get(reply.saw or "", reply.place)
        return self.marks[: bisect_left(self.marks, min(saw + 1, reply.place), key=_PLACE)]

    def events(self) -> Events:
        return Events(self.path)

    def until(self, moment: Moment) -> Transcript:
        present = copy(self)  # another thread may be refreshing this one
        count = bisect_left(present.marks, moment.place, key=_PLACE)
        marks = present.marks[:count]
        if isinstance(moment, AsSent) and marks:
            marks = [*present._seen_by(marks[-1]), marks[-1]]
        return present._showing(marks)

    def _showing(self, marks: Sequence[Mark]) -> Transcript:
        past = copy(self)
        past._faults, past._projection = {}, Projection()
        past.standing = replay(marks, self._places)
        with open_lines(self.path) as file:
            past._read_slots(file)
        return past


def _header_of(file: LineFile, path: Path) -> Header:
    line = next(file.forward(), (0, b""))[1]
    if text_at(first := decode(line), "type") != HEADER:
        raise InspectorError(f"{path} is not a ContextLog file.")
    if count_at(first, "version") > VERSION:
        raise InspectorError(f"{path} was written by a newer release; upgrade to read it.")
    try:
        header = record_in(line)
    except BadLineError as fault:
        raise InspectorError(f"The first line of {path} {fault}.") from None
    assert isinstance(header, Header)
    return header
