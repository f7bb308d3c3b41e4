"""What the user has decided, kept apart from the sessions: agents delete those."""

from __future__ import annotations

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
)


def store_path() -> Path:
    return platformdirs.user_data_path(APP_NAME) / "store.sqlite"


def dismissed_in(project: str) -> frozenset[str]:
    with _reading("dismissed") as store:
        query = "SELECT finding FROM dismissed WHERE project = ?"
        return (
            frozenset(row[0] for row in store.execute(query, (_key(project),)))
            if store
            else frozenset()
        )


def set_dismissed(project: str, findings: Iterable[str], is_dismissed: bool) -> None:
    statement = (
        "INSERT OR IGNORE INTO dismissed VALUES (?, ?)"
        if is_dismissed
        else "DELETE FROM dismissed WHERE project = ? AND finding = ?"
    )
    with _writing() as store:
        store.executemany(statement, ((_key(project), finding) for finding in findings))


def _key(text: str) -> str:
    return text.encode(errors="replace").decode()  # SQLite takes no lone surrogate


@contextmanager
def _reading(table: str) -> Iterator[Connection | None]:
    """None until that table is first written: looking at a session creates nothing."""
    if not store_path().is_file():
        yield None
        return
    with _connection("ro") as store:
        found = store.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone()
        yield store if found else None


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
