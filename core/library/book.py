"""The agent's side of a log: opening it, adding to it, and measuring what it holds."""

import os
from pathlib import Path
from uuid import uuid4

from inspector.core.clients.common.forking import make_private
from inspector.core.clients.native.appending import append, lock_of, locked
from inspector.core.clients.native.records import Api, Header, Record, stamp
from inspector.core.clients.native.storage import store_of
from inspector.core.clients.native.transcript import Transcript
from inspector.core.errors import InspectorError
from inspector.core.model import Json
from inspector.core.session import Snapshot, measure
from inspector.core.tokens.ledger import Ledger


class Book:
    """It knows only what it has read back from the file, as the inspector does."""

    def __init__(self, path: Path | None, api: Api, project: Path) -> None:
        identity = str(uuid4())
        self.path = (path or store_of(project) / f"{identity}.jsonl").absolute()
        self._is_new = not os.path.lexists(self.path)
        try:
            make_private(self.path.parent)
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
        except OSError as error:
            raise InspectorError(f"Cannot write {self.path}: {error.strerror}.") from None
        if not self.path.stat().st_size:
            fields: Json = stamp() | {"id": identity, "api": api, "folder": project.as_posix()}
            with locked(self.path):
                if not self.path.stat().st_size:
                    append(self.path, Header(type="context-log", version=1, **fields))
        self.transcript = Transcript(self.path)
        if (own := self.transcript.header.api) != api:
            raise InspectorError(f"{self.path} is a log of the API {own!r}, not of {api!r}.")
        self._ledger = Ledger()
        self._snapshot: Snapshot | None = None

    def abandon(self) -> None:
        """An agent that could not start leaves no log to pass for the folder's newest session."""
        if self._is_new:
            lock_of(self.path).unlink(missing_ok=True)
            self.path.unlink(missing_ok=True)

    def refresh(self) -> None:
        if self.transcript.refresh():
            self._snapshot = None

    def write(self, record: Record) -> None:
        with locked(self.path):
            append(self.path, record)
        self.refresh()

    @property
    def snapshot(self) -> Snapshot:
        """As of the last refresh."""
        self._snapshot = self._snapshot or measure(self.transcript.context(), self._ledger)
        return self._snapshot
