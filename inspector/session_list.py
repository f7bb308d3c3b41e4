"""The board for the command line, as data and as text."""

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

import click

from inspector.board_table import Table
from inspector.core.board.arranging import Line
from inspector.core.board.rows import Row
from inspector.core.model import Json, Section
from inspector.small_bar import Span
from inspector.terminal import coloured

_COLOURS = {
    "danger": "red",
    "warning": "yellow",
    "good": "green",
    "accent": "blue",
    "keyword": "magenta",
}
_FIGURES = ("total", "window", "compacts_at", "sections", "growth", "calls_left", "findings")
_IN_A_PIPE = 150  # columns


def as_json(row: Row) -> Json:
    figures = None if row.problem else row.figures
    parent = row.parent
    return {
        "path": str(row.source.path),
        "thread": row.source.thread,
        "id": row.listing.id,
        "client": row.client.key,
        "project": row.folder,
        "title": row.title,
        "state": "working" if row.is_working(time.time()) else "idle",
        "updated": _date(row.updated),
        "parent": {"path": str(parent.path), "thread": parent.thread} if parent else None,
        "unused_fork": bool(row.overview and row.overview.is_unused_fork),
        **{name: getattr(figures, name, None) for name in _FIGURES},
        "checked": _date(figures.checked) if figures else None,
        "error": row.problem,
    }


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


class Progress:
    """A count on a terminal's standard error, while there is nothing else to see."""

    def __init__(self) -> None:
        self._count, self._is_shown = 0, sys.stderr.isatty()

    def step(self) -> None:
        self._count += 1
        if self._is_shown:
            click.echo(f"\rMeasuring session {self._count:,}…", nl=False, err=True)

    def end(self) -> None:
        if self._is_shown and self._count:
            click.echo("\r\x1b[K", nl=False, err=True)
        self._is_shown = False


def as_text(lines: Iterable[Line]) -> Iterator[str]:
    """A line at a time, as the sessions are measured."""
    is_terminal = sys.stdout.isatty()
    width = shutil.get_terminal_size().columns if is_terminal else _IN_A_PIPE
    has_colour = is_terminal and not os.environ.get("NO_COLOR")
    table = Table(width, "dotted" if has_colour else "letters", with_ids=True)
    for number, line in enumerate(lines):
        if not number:
            heading = "".join(span.text for _, span in table.heading())
            yield click.style(heading.rstrip(), bold=True)
        yield "".join(map(_painted, table.spans(line, time.time()))).rstrip()


def _painted(span: Span) -> str:
    if isinstance(span.look, Section):
        return coloured(span.text, span.look)
    if span.look == "text":
        return span.text
    is_dim = span.look in ("muted", "faint", "track")
    return click.style(
        span.text, _COLOURS.get(span.look), bold=span.look == "bold" or None, dim=is_dim or None
    )
