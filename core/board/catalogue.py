"""Listing every session with its subagents, and telling cheaply when to list again."""

import glob
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol, runtime_checkable

from msgspec.structs import replace

from inspector.core.board.rows import Row
from inspector.core.clients import clients
from inspector.core.clients.base import Client, Listing, Overview
from inspector.core.discovery import listed
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.core.workspace.files import Stamp, modified, stamp

_FOLDERS_ABOVE = 3  # from a session's folder up to the agent's folder of all of them


@runtime_checkable
class Delegating(Protocol):
    """A client whose sessions can have subagents."""

    def subagents(self) -> Iterator[tuple[Listing, str]]:
        """All on this machine, each with the id under which its parent is listed."""

    def subagent_overview(self, source: Source) -> Overview | None: ...


def catalogue(among: Iterable[Client] | None = None) -> list[Row]:
    """Newest first, with nothing read. A subagent whose parent is gone is left out."""
    rows: list[Row] = []
    for client in among or clients():
        with suppress(Exception):  # one agent's folder must not hide the others'
            rows += _rows_of(client)
    return sorted(rows, key=lambda row: -row.listing.modified)


def _rows_of(client: Client) -> Iterator[Row]:
    found = list(client.subagents()) if isinstance(client, Delegating) else []
    found.sort(key=lambda pair: pair[0].modified)
    subagents = {(listing.id, parent): listing for listing, parent in found}
    parents = dict(subagents.keys())
    sessions = {each.id: each for each, _ in listed(among=[client]) if each.id not in parents}
    yield from (Row(listing, client) for listing in sessions.values())
    for (_, parent), listing in subagents.items():
        climbed = set()  # a subagent's subagents go under the same session
        while parent in parents and parent not in climbed:
            climbed.add(parent)
            parent = parents[parent]
        if parent in sessions:
            yield Row(listing, client, sessions[parent].source)


def described(row: Row) -> Row | None:
    """With its overview. None if there is no conversation in it."""
    client = row.client
    try:
        if row.parent and isinstance(client, Delegating):
            overview = client.subagent_overview(row.source)
        else:
            overview = client.overview(row.source)
    except Exception as error:
        return replace(row, problem=problem_of(error))
    return replace(row, overview=overview) if overview else None


def problem_of(error: Exception) -> str:
    """One session that cannot be read must not hide the others."""
    if isinstance(error, InspectorError):
        return str(error)
    return f"It could not be read ({type(error).__name__})."  # its text could quote the session


def version_of(listing: Listing) -> object:
    """It changes whenever the session does."""
    return listing.modified if listing.source.thread else stamp(listing.source.path)


def stamps_around(path: Path) -> list[Stamp]:
    """Of a database and its journal, which is named after it."""
    return [stamp(found) for found in sorted(path.parent.glob(f"{glob.escape(path.name)}*"))]


class Folders:
    """Those in which a new session would appear."""

    def __init__(self, rows: Iterable[Row]) -> None:
        folders, home = {row.source.path.parent for row in rows}, Path.home()
        above = {each for folder in folders for each in folder.parents[:_FOLDERS_ABOVE]}
        wanted = folders | (above - {home, *home.parents})
        self._times = {folder: modified(folder) for folder in wanted}

    def have_changed(self) -> bool:
        return any(modified(folder) != time for folder, time in self._times.items())
