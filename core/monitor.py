"""Follows a session in the background, and reports what is new as values that never change."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from inspector.core.clients.base import Overview
from inspector.core.discovery import successor
from inspector.core.errors import InspectorError
from inspector.core.model import Context, Finding
from inspector.core.session import Session, Snapshot
from inspector.core.tokens.spending import Spending, SpendingIndex

POLL = 1.0  # seconds; network drives and WSL send no events

_SETTLE = 0.1  # lets an update reach the screen first, and a burst become one review
_INDEX_SLICE = 0.02


@dataclass(frozen=True, slots=True)
class Review:
    findings: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Trouble:
    message: str | None  # None: it is over


Update = Snapshot | Review | Spending | Trouble | Overview  # an overview: the session after /clear


class Monitor:
    """One thread reads the session. Another does the slower work, so that it delays no update."""

    def __init__(self, session: Session, report: Callable[[Update], object]) -> None:
        self._session = session
        self._report = report
        self._context: Context | None = None
        self._neighbours = set(session.client.neighbours(session.source))
        self._stopped, self._to_read, self._to_review, self._project_moved = (
            threading.Event() for _ in range(4)
        )

    def start(self) -> None:
        for work in (self._read, self._review):
            threading.Thread(target=work, name=f"monitor{work.__name__}", daemon=True).start()

    def stop(self) -> None:
        for event in (self._stopped, self._to_read, self._to_review):
            event.set()

    def _read(self) -> None:
        from inspector.core.watcher import Watcher

        session, trouble, is_reported = self._session, None, False
        with Watcher(self._on_session_event) as watcher:
            while not self._stopped.is_set():
                place = session.transcript.path.resolve()
                watcher.watch([place if place.is_dir() else place.parent])
                problem = None
                try:
                    if session.refresh() or not is_reported:
                        is_reported = False
                        self._report(snapshot := session.snapshot())
                        self._context, is_reported = snapshot.context, True
                        self._to_review.set()
                except InspectorError as error:
                    problem = str(error)
                except Exception as error:  # its text could quote the session
                    problem = f"The newest records could not be read ({type(error).__name__})."
                if problem != trouble:
                    self._report(Trouble(trouble := problem))
                self._to_read.wait(POLL)
                self._to_read.clear()

    def _review(self) -> None:
        self._to_review.wait()
        from inspector.core.findings import find
        from inspector.core.watcher import Watcher

        workspace, index = self._session.new_workspace(), SpendingIndex(self._session.transcript)
        reviewed, is_indexed = None, False
        with Watcher(self._on_project_event) as watcher:
            while not self._stopped.wait(_SETTLE if self._to_review.is_set() else 0):
                self._to_review.clear()
                context, suspect = self._context, self._project_moved.is_set()
                self._project_moved.clear()
                if context and context.folder != workspace.folder:
                    workspace = self._session.new_workspace()
                if context and (workspace.has_changed(suspect) or context is not reviewed):
                    self._report(Review(tuple(find(context, workspace))))
                    watcher.watch(workspace.folders_to_watch())
                    reviewed, is_indexed = context, is_indexed and context is reviewed
                if not is_indexed:
                    is_indexed = self._index(index)
                if is_indexed:
                    self._look_for_successor()
                    self._to_review.wait(POLL)

    def _on_session_event(self, _: Path) -> None:
        self._to_read.set()
        self._to_review.set()  # the index then rests until the update is drawn

    def _on_project_event(self, _: Path) -> None:
        self._project_moved.set()
        self._to_review.set()

    def _index(self, index: SpendingIndex) -> bool:
        with suppress(InspectorError, OSError):  # the reading thread reports a file that is gone
            if (spending := index.advance(_INDEX_SLICE)) is None:
                return False
            self._report(spending)
        return True

    def _look_for_successor(self) -> None:
        session = self._session
        folder = session.transcript.folder
        if found := successor(session.client, session.source, folder, self._neighbours):
            self._report(found)
