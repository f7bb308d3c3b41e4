"""One line for Claude Code's status line or for tmux. It holds numbers only, never session text.

It answers from the cache, and leaves the measuring to a process of its own in the background.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click
from msgspec import Struct

from inspector.core.board.cache import Cache, Cached
from inspector.core.board.figures import Figures
from inspector.core.board.glance import Glance, glance
from inspector.core.clients.claude_code_status import Status
from inspector.core.errors import InspectorError
from inspector.core.model import Section, Source
from inspector.core.settings import Settings
from inspector.core.text import abbreviate, plural
from inspector.core.workspace.files import stamp
from inspector.display import SECTION_COLOURS
from inspector.small_bar import FEW_CALLS, Span, look_of_findings, look_of_fullness, small_bar

# Findings are held against the disk again after a quarter of the time that the session has been
# idle, within these seconds. A status line can be left open for days.
_SOONEST, _LATEST = 20, 900
_FAR = 100  # calls; a compaction that is further off is not worth the room
_MOST_ROUNDS = 3
_COLOURS = {"danger": "red", "warning": "yellow"}


class Subject(Struct, frozen=True):
    source: Source
    settings: Settings
    project: Path | None
    window: int | None

    @property
    def cache(self) -> Cache:
        return Cache(self.settings, self.project and self.project.resolve(), self.window)

    def version(self) -> object:
        if not self.source.thread:
            return stamp(self.source.path)
        from inspector.core.board.catalogue import version_of
        from inspector.core.clients import client_for

        listings = client_for(self.source.path).listings()
        return next((version_of(each) for each in listings if each.source == self.source), None)

    def measure(self) -> Cached:
        from inspector.core.board.reading import Reader

        version = self.version()
        reader = Reader(self.source, self.settings, self.project, self.window)
        self.cache.put(self.source, version, figures := reader.read().figures)
        return Cached(figures, True)

    def measure_until_current(self) -> None:
        """The background's work."""
        for _ in range(_MOST_ROUNDS):
            version = self.version()
            try:
                self.measure()
            except Exception:  # there is no one to tell, and the reason could quote the session
                self.cache.note_failure(self.source, version)
            if version == self.version():
                break
        self.cache.release(self.source)
        self.cache.prune()

    def figures(self, waits: bool) -> Cached | None:
        if not (version := self.version()):  # a new session has no file until its first prompt
            return None
        cached = self.cache.get(self.source, version)
        if cached and cached.is_current and _stands(cached.figures):
            return cached
        if waits:
            return self.measure()
        if cached is None and self.cache.has_failed(self.source, version):
            raise InspectorError("This session cannot be measured; `inspector report` says why.")
        try:
            if self.cache.claim(self.source):
                self._measure_in_background()
        except OSError:  # with nowhere to leave them, the figures have to be waited for
            return self.measure()
        return cached

    def _measure_in_background(self) -> None:
        # -P: the current folder is a project, and could hold a package named inspector.
        command = [sys.executable, "-P", "-m", "inspector", "statusline"]
        options = {
            "measure": self.source.thread or "",
            "project": self.project,
            "window": self.window,
        }
        command += [f"--{name}={value}" for name, value in options.items() if value is not None]
        nowhere = subprocess.DEVNULL
        subprocess.Popen(
            [*command, str(self.source.path.absolute())],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )


def _stands(figures: Figures) -> bool:
    idle = figures.checked - (figures.updated or figures.checked)
    return 0 <= time.time() - figures.checked < min(max(_SOONEST, idle / 4), _LATEST)


def line_of(
    subject: Subject | None, status: Status, width: int, for_tmux: bool, waits: bool
) -> str:
    cached = subject.figures(waits) if subject else None
    source, window = (subject.source, subject.window) if subject else (None, None)
    is_plain = bool(os.environ.get("NO_COLOR"))
    if seen := glance(source, cached, status, window):
        spans = list(_spans(seen, width, is_plain))
    else:
        is_there = source and stamp(source.path)
        spans = [Span("measuring the context…" if is_there else "no context yet", "muted")]
    paint = _for_tmux if for_tmux else _for_terminal
    return "".join(span.text if is_plain else paint(span) for span in spans)


def _spans(seen: Glance, width: int, is_plain: bool) -> Iterator[Span]:
    figures, about, dot = seen.figures, "" if seen.is_exact else "~", Span(" · ", "muted")
    if width and figures.window:
        yield from (*small_bar(figures, width, "letters" if is_plain else "dotted"), Span(" "))
    share = f"/{abbreviate(figures.window)} {figures.share:.0%}" if figures.window else " tokens"
    yield Span(f"{about}{abbreviate(figures.total)}{share}", look_of_fullness(figures))
    if figures.compacts_at and figures.total >= figures.compacts_at:
        yield from (dot, Span("compaction due", "danger"))
    elif (calls := figures.calls_left) is not None and calls < _FAR:
        look = "warning" if calls <= FEW_CALLS else "muted"
        yield from (dot, Span(f"{plural(calls, 'call')} left", look))
    if figures.findings is None:
        yield from (dot, Span("… findings", "muted"))
    else:
        yield from (dot, Span(plural(figures.findings, "finding"), look_of_findings(figures)))


def _colour(span: Span) -> str | None:
    # The user's section is white in the app, which a light terminal would not show.
    if isinstance(span.look, Section) and span.look is not Section.USER:
        return SECTION_COLOURS[span.look]
    return _COLOURS.get(span.look)


def _for_terminal(span: Span) -> str:
    if (colour := _colour(span)) and colour.startswith("#"):
        red, green, blue = bytes.fromhex(colour[1:])
        return click.style(span.text, (red, green, blue))
    is_dim = span.look in ("muted", "faint")
    return click.style(span.text, colour, dim=is_dim or None) if colour or is_dim else span.text


def _for_tmux(span: Span) -> str:
    colour = _colour(span)
    return f"#[fg={colour.lower()}]{span.text}#[fg=default]" if colour else span.text
