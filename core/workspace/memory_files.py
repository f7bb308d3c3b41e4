"""Every file in which some agent looks for instructions, whether or not this one loaded it."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.core import paths
from inspector.core.workspace.files import DiskFile, Workspace

_MEMORY = re.compile(
    r"(?:^|/)(?:(?:CLAUDE|AGENTS?|GEMINI)(?:\.\w+)?\.md|\.cursorrules|copilot-instructions\.md"
    r"|\.(?:claude|cursor)/rules/.+\.mdc?|SKILL\.md)$",
    re.I,
)
_IMPORT = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(?<!\S)@([\w./~-]*\w)", re.S)
_NOT_THE_PROJECT = frozenset(
    (".git", "node_modules", ".venv", "venv", "__pycache__", "target", "vendor", "worktrees")
)
_MOST_FOLDERS = 20_000


def imports_of(path: str, text: str) -> Iterator[str]:
    for target in filter(None, _IMPORT.findall(text)):
        yield paths.normalise(posixpath.expanduser(target), posixpath.dirname(path))


def memory_files(
    workspace: Workspace, own: Iterable[Path], named: Iterable[str]
) -> Iterator[tuple[str, DiskFile]]:
    """`own` are the agent's files and folders, and `named` those that the session names."""
    notes = [found.as_posix() for place in own for found in (place, *sorted(place.rglob("*.md")))]
    waiting, seen = [*named, *_in_project(workspace), *notes], set()
    for path in waiting:
        file = workspace.read(path) or workspace.read_own(Path(path))
        if path not in seen and file and file.text:
            seen.add(path)
            waiting += imports_of(path, file.text)
            yield path, file


def _in_project(workspace: Workspace) -> Iterator[str]:
    if workspace.project is None or workspace.project == workspace.project.parent:
        return
    for above in workspace.folders_from_root()[:-1]:
        yield from filter(_MEMORY.search, (f"{above}/{n}" for n in workspace.names(above) or ()))
    walk = zip(os.walk(workspace.project), range(_MOST_FOLDERS), strict=False)
    for (folder, subfolders, names), _ in walk:
        subfolders[:] = sorted(set(subfolders) - _NOT_THE_PROJECT)
        inside = Path(folder).relative_to(workspace.project).as_posix()
        found = (paths.normalise(f"{inside}/{name}", workspace.folder) for name in sorted(names))
        yield from filter(_MEMORY.search, found)
