"""Finding sessions: by path, by id, or as the newest of a folder."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core import paths
from inspector.core.clients import CLIENTS
from inspector.core.clients.base import Client, Overview
from inspector.core.errors import InspectorError


def resolve(name: str | None, folder: Path) -> Path:
    """The session that a command line means."""
    if name is None:
        if newest := newest_in(folder):
            return newest
        raise InspectorError(f"No session was started in {folder}; name one by its path or id.")
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    if _modified(path) or path.name != name or path.suffix:
        return path
    matches = [found for found, _ in _newest_first(None) if found.stem.startswith(name)]
    if len(matches) > 1 and {found.stem for found in matches} != {name}:
        raise InspectorError(f"{len(matches)} sessions have an id that starts with {name!r}.")
    if not matches:
        raise InspectorError(f"There is no file {name!r}, and no session whose id starts so.")
    return matches[0]


def newest_in(folder: Path) -> Path | None:
    """Forks that were never resumed are passed over."""
    # Different folders can share a store, so the recorded folder decides.
    wanted = paths.normalise(str(folder))
    found = (seen for seen in overviews(folder) if seen.folder == wanted)
    return next((seen.path for seen in found if not seen.is_unused_fork), None)


def overviews(folder: Path | None = None) -> Iterator[Overview]:
    """Newest first. Each is read only when it is asked for."""
    return filter(None, (_overview(client, path) for path, client in _newest_first(folder)))


def successor(client: Client, path: Path, known: set[Path]) -> Overview | None:
    """A new session beside `path` that the user began by clearing another. Adds to `known`."""
    for new in set(client.neighbours(path)) - known:
        seen = _overview(client, new)
        if seen and (seen.follows_clear or seen.title):  # until then, it is too early to tell
            known.add(new)
            if seen.follows_clear:
                return seen
    return None


def _overview(client: Client, path: Path) -> Overview | None:
    try:
        return client.overview(path)
    except InspectorError:  # deleted since it was listed, or someone else's
        return None


def _newest_first(folder: Path | None) -> list[tuple[Path, Client]]:
    found = [(path, client) for client in CLIENTS for path in client.session_paths(folder)]
    return sorted(found, key=lambda pair: _modified(pair[0]), reverse=True)


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
