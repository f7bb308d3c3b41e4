"""What the user has decided, kept apart from the sessions: agents delete those."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from inspector.core.errors import InspectorError
from inspector.core.settings import APP_NAME

if TYPE_CHECKING:
    from sqlite3 import Connection

# Each leads from one version to the next. A released one never changes.
_MIGRATIONS = (
    "CREATE TABLE dismissed (project TEXT, finding TEXT, PRIMARY KEY (project, finding))",
    "CREATE TABLE pins (session TEXT, text TEXT)",
    "CREATE TABLE forks (session TEXT PRIMARY KEY, parent TEXT, path TEXT, made TEXT)",
    "CREATE TABLE originals (reference TEXT PRIMARY KEY, label TEXT, text TEXT)",
)


def store_path() -> Path:
    return platformdirs.user_data_path(APP_NAME) / "store.sqlite"


def dismissed_in(project: str) -> frozenset[str]:
    return frozenset(row[0] for row in _rows("dismissed", "finding", "project", project))


def set_dismissed(project: str, findings: Iterable[str], is_dismissed: bool) -> None:
    statement = (
        "INSERT OR IGNORE INTO dismissed VALUES (?, ?)"
        if is_dismissed
        else "DELETE FROM dismissed WHERE project = ? AND finding = ?"
    )
    with _writing() as store:
        store.executemany(statement, ((_storable(project), finding) for finding in findings))


def pins_of(session: str) -> tuple[str, ...]:
    return tuple(row[0] for row in _rows("pins", "text", "session", session))


def set_pins(session: str, pins: Iterable[str]) -> None:
    with _writing() as store:
        store.execute("DELETE FROM pins WHERE session = ?", (_storable(session),))
        store.executemany(
            "INSERT INTO pins VALUES (?, ?)", ((_storable(session), _storable(p)) for p in pins)
        )


def keep_originals(originals: Iterable[tuple[str, str, str]]) -> None:
    """Each is a reference, a label and a text."""
    with _writing() as store:
        rows = (tuple(map(_storable, row)) for row in originals)
        store.executemany("INSERT OR IGNORE INTO originals VALUES (?, ?, ?)", rows)


def original(reference: str) -> tuple[str, str] | None:
    """Its label and text."""
    rows = _rows("originals", "label, text", "reference", reference)
    return (rows[0][0], rows[0][1]) if rows else None


def record_fork(session: str, parent: str, path: Path) -> None:
    with _writing() as store:
        statement = "INSERT OR REPLACE INTO forks VALUES (?, ?, ?, datetime('now'))"
        store.execute(statement, tuple(map(_storable, (session, parent, str(path)))))


def parent_of(session: str) -> str | None:
    return next((row[0] for row in _rows("forks", "parent", "session", session)), None)


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()  # SQLite takes no lone surrogate


def _rows(table: str, columns: str, key: str, value: str) -> list[tuple[str, ...]]:
    """Empty until that table is first written: looking at a session creates nothing."""
    if not store_path().is_file():
        return []
    with _connection("ro") as store:
        if not store.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
            return []
        query = f"SELECT {columns} FROM {table} WHERE {key} = ? ORDER BY rowid"
        return store.execute(query, (_storable(value),)).fetchall()


@contextmanager
def _writing() -> Iterator[Connection]:
    path = store_path()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
    except OSError as error:
        raise InspectorError(f"Cannot write {path}: {error.strerror}.") from None
    with _connection("rw") as store, store:
        store.execute("BEGIN IMMEDIATE")
        for statement in _MIGRATIONS[_version(store) :]:
            store.execute(statement)
        store.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
        yield store


@contextmanager
def _connection(mode: str) -> Iterator[Connection]:
    import sqlite3

    path = store_path().resolve()
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True)) as store:
            if _version(store) > len(_MIGRATIONS):
                raise InspectorError(f"{path} was written by a newer release; upgrade to use it.")
            yield store
    except sqlite3.Error as error:
        raise InspectorError(f"Cannot use {path}: {error}.") from None


def _version(store: Connection) -> int:
    return int(store.execute("PRAGMA user_version").fetchone()[0])
