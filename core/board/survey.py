"""The board once, for the command line."""

import time
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from inspector.core.board.arranging import Line, arranged
from inspector.core.board.cache import Cache
from inspector.core.board.catalogue import catalogue, described, problem_of, version_of
from inspector.core.board.reading import Reader
from inspector.core.board.rows import Row
from inspector.core.settings import Settings

ALWAYS_FRESH = 25  # the first rows; those after them can come from the cache


class Survey:
    def __init__(
        self, settings: Settings, is_fresh: bool, on_read: Callable[[], object] = lambda: None
    ) -> None:
        self._settings, self._is_fresh, self._cache = settings, is_fresh, Cache(settings)
        self._on_read = on_read

    def lines(
        self, order: str, wanted: str, only_working: bool, most: int | None
    ) -> Iterator[Line]:
        """`most` counts sessions, not subagents. Each is measured only when that is needed."""
        now, rows = time.time(), list(filter(None, map(described, catalogue())))
        # Only a recent one can be working, which decides where it goes.
        rows = [self._measured(row, True) if row.is_recent(now) else row for row in rows]
        unfolded = {row.source: True for row in rows}
        lines = arranged(rows, now, order, wanted, only_working, unfolded)
        if order not in ("recent", "project"):
            rows = [self._measured(line.row, False) for line in lines]
            lines = arranged(rows, now, order, unfolded=unfolded)
        sessions = 0
        for number, line in enumerate(lines):
            sessions += line.row.parent is None
            if most and sessions > most:
                break
            yield line._replace(row=self._measured(line.row, number < ALWAYS_FRESH))
        self._cache.prune()

    def _measured(self, row: Row, is_fresh: bool) -> Row:
        is_fresh = is_fresh or self._is_fresh
        if row.details or row.problem or (row.figures and not is_fresh):
            return row
        version = version_of(row.listing)
        cached = None if is_fresh else self._cache.get(row.source, version)
        if cached and cached.is_current and cached.figures.is_anchored:
            return replace(row, figures=cached.figures)
        self._on_read()
        try:
            reading = Reader(row.source, self._settings).read()
        except Exception as error:
            return replace(row, problem=problem_of(error))
        self._cache.put(row.source, version, reading.figures)
        return replace(row, figures=reading.figures, details=reading.details)
