"""Follows a session in the background, and reports what is new as values that never change."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from inspector.core.clients.base import Overview
from inspector.core.discovery import successor
from inspector.core.errors import InspectorError
from inspector.core.findings.review import Review, Reviewer
from inspector.core.history.chronicle import Chronicle, Index
from inspector.core.session import Session, Snapshot

POLL = 1.0  # seconds; network drives and WSL send no events

_SETTLE = 0.1  # lets an update reach the screen first, and a burst become one review
_INDEX_SLICE = 0.02


class Trouble(Struct, frozen=True):
    message: str | None  # None: it is over


Update = Snapshot | Review | Chronicle | Trouble | Overview  # an overview: the session after /clear


class Monitor:
    """One thread reads the session. Another does the slower work, so that it delays no update."""

    def __init__(
        self, session: Session, reviewer: Reviewer, report: Callable[[Update], object]
    ) -> None:
        self._session, self._reviewer = session, reviewer
        self._report = report
        self._snapshot: Snapshot | None = None
        self._is_review_wanted = False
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

    def review_again(self) -> None:
        """For a change that is in neither the session nor the project, such as a dismissal."""
        self._is_review_wanted = True
        self._to_review.set()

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
                        self._snapshot, is_reported = snapshot, True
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
        from inspector.core.watcher import Watcher

        workspace = self._session.new_workspace()
        index = Index(self._session.transcript, is_priced=True)
        reviewed, is_indexed = None, False
        with Watcher(self._on_project_event) as watcher:
            while not self._stopped.wait(_SETTLE if self._to_review.is_set() else 0):
                self._to_review.clear()
                snapshot, suspect = self._snapshot, self._project_moved.is_set()
                self._project_moved.clear()
                if snapshot and snapshot.context.folder != workspace.folder:
                    workspace = self._session.new_workspace()
                is_due = self._is_review_wanted or snapshot is not reviewed
                if snapshot and (workspace.has_changed(suspect) or is_due):
                    self._is_review_wanted = False
                    self._report(self._reviewer.review(snapshot, workspace))
                    watcher.watch(workspace.folders_to_watch())
                    reviewed, is_indexed = snapshot, is_indexed and snapshot is reviewed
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

    def _index(self, index: Index) -> bool:
        with suppress(InspectorError, OSError):  # the reading thread reports a file that is gone
            if (chronicle := index.advance(_INDEX_SLICE)) is None:
                return False
            self._report(chronicle)
        return True

    def _look_for_successor(self) -> None:
        session = self._session
        folder = session.transcript.folder
        if found := successor(session.client, session.source, folder, self._neighbours):
            self._report(found)
