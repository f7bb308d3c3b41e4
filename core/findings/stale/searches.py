"""Searches whose lines, and listings whose names, are no longer there."""

import re
from collections.abc import Iterator, Sequence

from inspector.core import paths
from inspector.core.facts import FileEdit, FileWrite, Listing, Search
from inspector.core.findings.scene import Scene
from inspector.core.findings.stale import stale
from inspector.core.model import Evidence, Finding, Item, Severity
from inspector.core.text import one_line, plural
from inspector.core.workspace.files import Workspace

type Change = tuple[int, FileEdit | FileWrite]  # with its place in the context
type Hit = tuple[
    str, str, str
]  # the row as it is shown, its path, and the file's line if it has one

_PATH = r"(?:[A-Za-z]:)?[^\s:]{1,500}"
_ROW = re.compile(
    rf"^(?:(?:(?P<path>{_PATH}):)?\d{{1,9}}:| +Line \d{{1,9}}: |L\d{{1,9}}: )(?P<line>.*)"
    rf"|^(?:File: )?(?P<name>{_PATH})(?P<heading>:)?$",
    re.M,
)
_IS_PATH = re.compile(r"[\w@+~-][./\\]+[\w@]|^\.\w")
_COMPARED = 80  # characters of a line; tools cut long ones
_MOST_HITS, _MOST_SEARCHES = 60, 40


def detect(scene: Scene) -> Iterator[Finding]:
    changes: dict[str, list[Change]] = {}
    newest: dict[str, tuple[int, Item, Search | Listing]] = {}
    for place, item in enumerate(scene.context.items):
        for fact in item.facts:
            if isinstance(fact, FileEdit | FileWrite):
                changes.setdefault(fact.path, []).append((place, fact))
            elif isinstance(fact, Search | Listing) and not item.failed:
                newest[item.label] = place, item, fact
    for place, item, fact in list(newest.values())[-_MOST_SEARCHES:]:
        if isinstance(fact, Listing):
            gone, new = _listing_changes(fact, scene.workspace)
            problem = f"differs from the folder in {plural(len(gone + new), 'name')}"
        else:
            hits = scene.once(_hits_in, item.text, fact)
            gone, new = list(_gone(hits, place, changes, scene.workspace)), []
            problem = f"shows {plural(len(gone), 'line')} that the project no longer has"
        if gone or new:
            name = one_line(item.label, 50)
            change = Evidence(
                "In the context (-) and now (+)", "\n".join(gone), "\n".join(new), item.id
            )
            fix = "Have the agent search again before it relies on this."
            yield stale(
                scene,
                "search",
                name,
                Severity.LOW,
                [item],
                f"{name} {problem}",
                fix,
                [change],
                False,
            )


def _listing_changes(listing: Listing, workspace: Workspace) -> tuple[list[str], list[str]]:
    names = workspace.names(listing.folder)
    if names is None:
        return [], []
    was, now = set(listing.names), set(names)
    new = [name for name in now - was if listing.whole and not name.startswith((".", "__"))]
    return sorted(was - now), sorted(new)


def _hits_in(text: str, search: Search) -> list[Hit]:
    """Some tools put each path on a line of its own, above its lines."""
    hits, file = list[Hit](), search.target
    for row in _ROW.finditer(text.replace("\r\n", "\n")):
        name, line = row["path"] or row["name"], (row["line"] or "").strip()[:_COMPARED]
        if name and not _IS_PATH.search(name):
            continue
        file = paths.normalise(name, search.folder) if name else file
        if file and (row["name"] or (line and not line.startswith("[Omitted"))):
            hits.append((row[0], file, line.removesuffix("...")))
        if len(hits) == _MOST_HITS:
            break
    return hits


def _gone(
    hits: Sequence[Hit], place: int, changes: dict[str, list[Change]], workspace: Workspace
) -> Iterator[str]:
    exists = {path: workspace.exists(path) for _, path, _ in hits}
    # If none is there, the paths may be relative to another folder than the one supposed.
    is_placed = any(exists.values())
    for row, path, line in hits:
        if exists[path] is None:
            later = (fact for at, fact in changes.get(path, ()) if at > place)
            is_gone = bool(line) and any(_removes(fact, line) for fact in later)
        elif not exists[path]:
            is_gone = is_placed or row.startswith(path)
        else:
            file = workspace.read(path) if line else None
            is_gone = bool(file and file.text is not None and line not in file.text)
        if is_gone:
            yield row


def _removes(change: FileEdit | FileWrite, line: str) -> bool:
    if isinstance(change, FileEdit):
        return line in change.old and line not in change.new
    return change.content is not None and line not in change.content
