"""Keeps the board's rows up to date in the background.

It polls, and so takes no inotify watch or instance. The dearer a look is, the less often it is
taken. One thread follows what changes. Another fills in the rest, visible rows first.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from heapq import nlargest
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from inspector.core.alerts import Alert, Alerter
from inspector.core.board.cache import Cache
from inspector.core.board.catalogue import (
    Folders,
    catalogue,
    described,
    problem_of,
    stamps_around,
    version_of,
)
from inspector.core.board.reading import Reader
from inspector.core.board.rows import Row
from inspector.core.clients import clients
from inspector.core.clients.base import Client
from inspector.core.model import Source
from inspector.core.settings import Settings
from inspector.core.workspace.files import modified

TICK = 0.4  # seconds between looks at the sessions that are active
_TICKS_A_SWEEP = 6  # between looks at the folders, the newest sessions and those in view
_NEWEST = 200  # an older session that is resumed shows at the next listing
# Shares of a core: for listing everything when no folder gave a sign, and for the projects.
_LISTING_SHARE, _PROJECT_SHARE = 1 / 500, 1 / 600
_AFTER_A_KEY = 0.3  # seconds in which no row out of view is read, since that delays the next key
_MOST_OPEN = 24  # sessions kept in memory; any other is opened again when it grows
_STANDS = 30  # seconds for which the findings of an idle session in view are not checked again


class Board:
    def __init__(
        self,
        settings: Settings,
        on_change: Callable[[bool], object],
        on_alert: Callable[[Row, Alert], object],
    ) -> None:
        """Both are called from its threads. `on_change` is told whether it is likely to show."""
        self._settings, self._on_change, self._on_alert = settings, on_change, on_alert
        self._cache, self._began = Cache(settings), datetime.now(UTC)
        self.is_listed = False
        self._rows: dict[Source, Row] = {}
        self._empty: set[Source] = set()  # with no conversation, so far
        self._open: dict[Source, Reader] = {}
        self._alerters: dict[Source, Alerter] = {}
        self._lock = threading.Lock()  # held briefly, to change `_rows` or `_open`
        self._busy: dict[Source, threading.Lock] = {}  # held while a session is read
        self._databases: dict[tuple[Path, Client], object] = {}
        self._newest: list[Source] = []
        self._turns = deque[Source]()  # of the open sessions, to be held against their projects
        self._in_view: tuple[Source, ...] = ()
        self._moved = self._next_turn = 0.0
        self._to_check: Source | None = None
        self._is_shown = True
        self._undescribed, self._urgent, self._backlog = (deque[Source]() for _ in range(3))
        self._changed: dict[Source, None] = {}
        self._stopped, self._to_fill = threading.Event(), threading.Event()

    def start(self) -> None:
        for work in (self._follow, self._fill):
            threading.Thread(target=work, name=f"board{work.__name__}", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._to_fill.set()

    def rows(self) -> list[Row]:
        with self._lock:
            return [row for source, row in self._rows.items() if source not in self._empty]

    def look_at(self, sources: Iterable[Source]) -> None:
        """These are read first, in this order."""
        if (in_view := tuple(sources)) != self._in_view:
            self._in_view, self._moved = in_view, time.monotonic()
        self._to_fill.set()

    def check_again(self, source: Source, at_once: bool = False) -> None:
        """An idle session's findings still depend on the project and on what was dismissed."""
        row = self._rows.get(source)
        checked = row.figures.checked if row and row.details and row.figures else None
        if checked and (at_once or time.time() - checked > _STANDS):
            self._to_check = source  # only one, since a held key passes over many
            self._to_fill.set()

    def set_shown(self, is_shown: bool) -> None:
        """Out of sight, it only follows the sessions that are active."""
        self._is_shown = is_shown
        self._to_fill.set()

    def _fill(self) -> None:
        while not self._stopped.is_set():
            self._to_fill.clear()
            if not self._fill_one():
                self._to_fill.wait()

    def _fill_one(self) -> bool:
        found = (self._rows.get(source) for source in self._in_view if source not in self._empty)
        in_view = [row for row in found if row and not row.problem and not row.details]
        if bare := next((row for row in in_view if not row.overview), None):
            self._describe(bare.source)
        elif in_view and self._is_shown:
            self._read(min(in_view, key=lambda row: row.figures is not None).source)
        elif source := self._to_check:
            self._to_check = None
            self._read(source)
        elif (rest := self._moved + _AFTER_A_KEY - time.monotonic()) > 0:
            self._to_fill.wait(rest)
        elif self._undescribed:
            self._describe(self._undescribed.popleft())
        elif self._urgent or (self._backlog and self._is_shown):
            row = self._rows.get((self._urgent or self._backlog).popleft())
            if row and not row.details:
                self._read(row.source)
        else:
            return False
        return True

    def _describe(self, source: Source) -> None:
        with self._busy[source]:
            row = self._rows.get(source)
            if row is None or row.overview or not (row := self._with_overview(row)):
                return
            cached = self._cache.get(source, version_of(row.listing))
            row = replace(row, figures=cached.figures) if cached and cached.is_current else row
            self._put(row)
        if row.is_recent(time.time()):
            self._urgent.append(source)
        elif not row.figures:
            self._backlog.append(source)

    def _with_overview(self, row: Row) -> Row | None:
        if found := described(row):
            self._empty.discard(row.source)
        else:
            self._empty.add(row.source)
            self._on_change(row.source in self._in_view)
        return found

    def _read(self, source: Source, has_grown: bool = False) -> None:
        with self._busy[source]:
            row = self._rows.get(source)
            if row and (has_grown or not row.overview):
                is_settled = row.overview and row.title and not row.overview.is_unused_fork
                row = row if is_settled else self._with_overview(row)
            if row is None:
                return
            try:
                self._measure(row, has_grown)
            except Exception as error:
                self._close(source)
                self._put(replace(row, problem=problem_of(error)))

    def _measure(self, row: Row, has_grown: bool) -> None:
        source, version, now = row.source, version_of(row.listing), time.time()
        if reader := self._open.get(source):
            reader.catch_up()
        else:
            reader = Reader(source, self._settings)
        reading = reader.read()
        figures, context = reading.figures, reading.snapshot.context
        if has_grown and row.figures and row.figures.total != figures.total:
            row = replace(row, grew=now)
        row = replace(row, figures=figures, details=reading.details, problem=None)
        self._put(row, reader if row.is_recent(now) else None)
        self._cache.put(source, version, figures)
        alerter = self._alerters.setdefault(source, Alerter(self._settings.alerts, self._began))
        alerts = alerter.of_snapshot(reader.session, reading.snapshot, row.is_working(now))
        for alert in (*alerts, *alerter.of_review(reading.review, context)):
            if has_grown or row.is_recent(now):
                self._on_alert(row, alert)

    def _put(self, row: Row, reader: Reader | None = None) -> None:
        with self._lock:
            if listed := self._rows.get(row.source):  # whose listing may be the newer
                self._rows[row.source] = replace(row, listing=listed.listing, parent=listed.parent)
                if reader:
                    self._open.pop(row.source, None)
                    self._open[row.source] = reader
                if len(self._open) > _MOST_OPEN:
                    del self._open[next(iter(self._open))]
        self._on_change(reader is not None or row.source in self._in_view)

    def _close(self, source: Source) -> None:
        with self._lock:
            self._open.pop(source, None)

    def _follow(self) -> None:
        due, folders = 0.0, Folders(())
        for tick in count():
            is_sweep = tick % _TICKS_A_SWEEP == 0
            if is_sweep and (time.monotonic() >= due or folders.have_changed()):
                began = time.thread_time()
                self._list(list(clients()))
                folders = self._choose_what_to_sweep()
                due = time.monotonic() + (time.thread_time() - began) / _LISTING_SHARE * bool(tick)
                if not tick:
                    self._cache.prune()
            elif is_sweep:
                self._sweep()
            self._look_at_open()
            if is_sweep and time.monotonic() >= self._next_turn:
                self._look_at_a_project()
            deadline = time.monotonic() + TICK
            while self._changed and time.monotonic() < deadline and not self._stopped.is_set():
                del self._changed[source := next(iter(self._changed))]
                self._read(source, has_grown=True)
            if self._stopped.wait(0 if self._changed else TICK):
                return

    def _choose_what_to_sweep(self) -> Folders:
        with self._lock:
            rows = list(self._rows.values())
        files = (row for row in rows if not row.source.thread)
        self._newest = [r.source for r in nlargest(_NEWEST, files, lambda r: r.listing.modified)]
        databases = {(row.source.path, row.client) for row in rows if row.source.thread}
        self._databases = {database: self._databases.get(database) for database in databases}
        return Folders(rows)

    def _list(self, among: list[Client]) -> None:
        listed = {row.source: row for row in catalogue(among)}
        with self._lock:
            before = self._rows
            gone = [s for s, row in before.items() if row.client in among and s not in listed]
            new = [source for source in listed if source not in before]
            for source in gone:
                for held in (self._rows, self._open, self._alerters):
                    held.pop(source, None)
            self._busy.update((s, threading.Lock()) for s in new if s not in self._busy)
            self._rows.update((source, listed[source]) for source in new)
        for row in listed.values():
            self._note_time(row.source, row.listing.modified)
        # A session that begins now goes before those that were there.
        self._undescribed.extendleft(reversed(new))
        if gone or new or not self.is_listed:
            self.is_listed = True
            self._to_fill.set()
            self._on_change(True)

    def _sweep(self) -> None:
        for source in (*self._newest, *self._in_view):
            if not source.thread:
                self._note_time(source, modified(source.path))
        for path, client in self._databases:  # only a listing tells which of its sessions changed
            if (stamps := stamps_around(path)) != self._databases[path, client]:
                self._databases[path, client] = stamps
                self._list([client])

    def _note_time(self, source: Source, written: float) -> None:
        with self._lock:
            row = self._rows.get(source)
            if row and written and written != row.listing.modified:
                self._rows[source] = replace(row, listing=replace(row.listing, modified=written))
                self._changed[source] = None

    def _look_at_open(self) -> None:
        with self._lock:
            readers = [(self._rows[source], reader) for source, reader in self._open.items()]
        for row, reader in readers:
            if not row.source.thread:
                self._note_time(row.source, modified(row.source.path))
            if row.source in self._changed:
                continue
            if not row.is_recent(time.time()):
                self._close(row.source)
            elif row.source.thread:
                self._catch_up(row.source, reader, with_project=False)

    def _look_at_a_project(self) -> None:
        """One at a time, so that many open sessions cost no more than one."""
        with self._lock:
            self._turns = self._turns or deque(self._open)
        if self._turns and (reader := self._open.get(source := self._turns.popleft())):
            began = _own_time()
            self._catch_up(source, reader, with_project=True)
            self._next_turn = time.monotonic() + (_own_time() - began) / _PROJECT_SHARE

    def _catch_up(self, source: Source, reader: Reader, with_project: bool) -> None:
        with self._busy[source]:
            try:
                has_changed = reader.catch_up(with_project)
            except Exception:  # reading it will say what is wrong
                has_changed = True
        if has_changed:
            self._changed[source] = None


def _own_time() -> float:
    """Of CPU, git's included."""
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system
