"""Finding sessions: by path, by id, or as the newest of a folder."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.core import paths
from inspector.core.clients import clients
from inspector.core.clients.base import Client, Listing, Overview
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.core.workspace.files import modified

_SHORTEST_ID = 8  # some agents put only this much of an id in a file's name


def resolve(name: str | None, folder: Path) -> Source:
    """The session that a command line means."""
    if name is None:
        if newest := newest_in(folder):
            return newest
        raise InspectorError(f"No session was started in {folder}; name one by its path or id.")
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    if modified(path) or path.name != name or path.suffix:
        return Source(path)
    matches = [
        found
        for found, _ in _newest_first(None)
        if found.id.startswith(name)
        or (len(found.id) == _SHORTEST_ID and name.startswith(found.id))
    ]
    if not matches:
        raise InspectorError(f"There is no file {name!r}, and no session whose id starts so.")
    if len(ids := {found.id for found in matches}) > 1 and name not in ids:
        raise InspectorError(f"{len(ids)} sessions have an id that starts with {name!r}.")
    return next((found for found in matches if found.id == name), matches[0]).source


def newest_in(folder: Path) -> Source | None:
    """Forks that were never resumed are passed over."""
    # Different folders can share a store, so the recorded folder decides.
    wanted = paths.normalise(str(folder))
    found = (seen for seen in overviews(folder) if seen.folder == wanted)
    return next((seen.source for seen in found if not seen.is_unused_fork), None)


def overviews(folder: Path | None = None) -> Iterator[Overview]:
    """Newest first. Each is read only when it is asked for."""
    return filter(None, (_overview(client, found.source) for found, client in listed(folder)))


def listed(
    folder: Path | None = None, among: Iterable[Client] | None = None
) -> list[tuple[Listing, Client]]:
    """Newest first. Of the files that one session has had, only the newest."""
    newest: dict[tuple[str, str], tuple[Listing, Client]] = {}
    for found, client in _newest_first(folder, among):
        newest.setdefault((client.key, found.id), (found, client))
    return list(newest.values())


def successor(client: Client, source: Source, folder: str, known: set[Source]) -> Overview | None:
    """A new session of the same folder, which may have cleared this one. Adds to `known`."""
    for new in set(client.neighbours(source)) - known:
        seen = _overview(client, new)
        if seen and (seen.may_follow or seen.title):  # until then, it is too early to tell
            known.add(new)
            if seen.may_follow and seen.folder == folder and not seen.is_unused_fork:
                return seen
    return None


def _overview(client: Client, source: Source) -> Overview | None:
    try:
        return client.overview(source)
    except InspectorError:  # deleted since it was listed, or someone else's
        return None


def _newest_first(
    folder: Path | None, among: Iterable[Client] | None = None
) -> list[tuple[Listing, Client]]:
    found = [(each, client) for client in among or clients() for each in client.listings(folder)]
    return sorted(found, key=lambda pair: -pair[0].modified)
