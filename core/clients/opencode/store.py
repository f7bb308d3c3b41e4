"""The two places where a session can be: the database of all of them, and an export of one."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from inspector.core.clients.common.notes import MARK, notes_in
from inspector.core.errors import InspectorError
from inspector.core.jsonl import decode, open_lines, parse
from inspector.core.loose import list_at, text_at, value_at
from inspector.core.model import Json

MAGIC = b"SQLite format 3\0"

FORKED = "_fork"  # a fork's ids are the original's, then this, then a tag of its own

_SESSION_TABLES = ("session", "message", "part")
# The columns of a session that an export has, under its names.
_EXPORTED = {"project_id": "projectID", "parent_id": "parentID"} | {
    name: name for name in ("id", "slug", "directory", "path", "title", "version", "agent", "cost")
}
_JSON_COLUMNS = ("revert", "metadata", "model", "permission")


class Stored(Struct, frozen=True, eq=False):
    info: Json
    parts: tuple[Json, ...]


def original_id(holder: Any, key: str = "id") -> str:
    """The id that items are known by, which a fork does not change."""
    return text_at(holder, key).partition(FORKED)[0]


def _with_notes(message: Json, session: Json) -> Json:
    """An import drops unknown keys, so a fork keeps its notes in the session's metadata."""
    notes = notes_in(session, "metadata", MARK, "messages", original_id(message))
    return message | {MARK: notes} if notes else message


def databases() -> Iterator[Path]:
    """The XDG folders are used on every system."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"
    chosen = [data / name] if (name := os.environ.get("OPENCODE_DB")) else []
    return (path for path in dict.fromkeys([*chosen, *data.glob("opencode*.db")]) if path.is_file())


def journal_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """Read-only, and blind to all but the session tables: the file also holds credentials."""
    # With no client running there is no journal, and even a read-only open would create one.
    mode = "mode=ro" if journal_of(path).exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.execute("BEGIN")  # one view for all the queries
            database.set_authorizer(_authorise)
            yield database
    except sqlite3.Error as error:
        raise InspectorError(f"Cannot read {path} as OpenCode's database: {error}.") from None


def _authorise(action: int, table: str | None, *_: str | None) -> int:
    is_allowed = action == sqlite3.SQLITE_SELECT or (
        action == sqlite3.SQLITE_READ and table in _SESSION_TABLES
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def sessions_in(path: Path, only: str | None = None) -> list[Json]:
    """Newest first, with the keys of an export."""
    query = "SELECT id, parent_id, directory, title, time_updated FROM session"
    query += " WHERE id = ?" if only else " ORDER BY time_updated DESC"
    with connect(path) as database:
        return [
            {
                "id": identity,
                "parentID": parent,
                "directory": folder,
                "title": title,
                "time": {"updated": updated},
            }
            for identity, parent, folder, title, updated in database.execute(
                query, [only] if only else []
            )
        ]


class Database:
    def __init__(
        self, database: sqlite3.Connection, session: str, known: dict[Any, Stored]
    ) -> None:
        """`known` has the rows that were parsed before."""
        self._database, self._session, self._known = database, session, known
        self.parsed: dict[Any, Stored] = {}
        found = database.execute("SELECT * FROM session WHERE id = ?", (session,))
        if (row := found.fetchone()) is None:
            raise InspectorError(f"The database has no session {session}.")
        columns = {
            name: value
            for (name, *_), value in zip(found.description, row, strict=True)
            if value is not None
        }
        self.info: Json = {new: columns[old] for old, new in _EXPORTED.items() if old in columns}
        self.info |= {name: parse(str(columns[name])) for name in _JSON_COLUMNS if name in columns}

    def is_unused_fork(self) -> bool:
        last = text_at(self.info, "metadata", MARK, "last")
        query = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC"
        return bool(last) and self._database.execute(query, (self._session,)).fetchone() == (last,)

    def messages(self, newest_first: bool, count: int | None = None) -> Iterator[Stored]:
        """All, or the oldest `count`."""
        query = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id"
        identities = self._database.execute(query, (self._session,)).fetchall()[:count]
        for identity in identities[::-1] if newest_first else identities:
            query = "SELECT id, data FROM message WHERE id = ?"
            message = self._database.execute(query, identity).fetchone()
            parts = self._database.execute(
                "SELECT id, data FROM part WHERE message_id = ? ORDER BY id", message[:1]
            )
            rows = (message, *parts)  # they are updated in place, so only their text tells
            if rows not in self._known:
                info, *rest = ({**(decode(str(data)) or {}), "id": str(key)} for key, data in rows)
                self._known[rows] = Stored(_with_notes(info, self.info), tuple(rest))
            self.parsed[rows] = self._known[rows]
            yield self.parsed[rows]

    def infos(self) -> Iterator[Json]:
        query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
        rows = self._database.execute(query, (self._session,))
        infos = ({**(decode(str(data)) or {}), "id": key} for key, data in rows)
        return (_with_notes(info, self.info) for info in infos)


class Export:
    def __init__(self, path: Path) -> None:
        with open_lines(path) as file:
            document = file.document()
        if not isinstance(value_at(document, "info"), dict):
            raise InspectorError(f"{path} is not a whole export.")
        self.info: Json = document["info"]
        self._messages = [
            Stored(
                _with_notes(found["info"], self.info),
                tuple(part for part in list_at(found, "parts") if isinstance(part, dict)),
            )
            for found in list_at(document, "messages")
            if isinstance(value_at(found, "info"), dict)
        ]

    def messages(self, newest_first: bool, count: int | None = None) -> Iterator[Stored]:
        return iter(self._messages[:count][:: -1 if newest_first else 1])

    def infos(self) -> Iterator[Json]:
        return (stored.info for stored in self._messages)
