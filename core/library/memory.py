"""Finding a project's memory files. A project can come from anyone, so none may lead out of it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.native.records import LeftOut, Memory
from inspector.core.errors import InspectorError
from inspector.core.workspace.files import Workspace
from inspector.core.workspace.memory_files import imports_of

MemoryChoice = bool | str | Path | Sequence[str | Path]

_NAMES = ("CLAUDE.md", "AGENTS.md")


def memory_of(project: Path, choice: MemoryChoice) -> Iterator[Memory | LeftOut]:
    """From the top of the repository down, or from the named folders alone, with their imports."""
    if not choice:
        return
    listed = [] if choice is True else [choice] if isinstance(choice, str | Path) else choice
    named = [(project / Path(folder).expanduser()).resolve() for folder in listed]
    if missing := [folder for folder in named if not folder.is_dir()]:
        raise InspectorError(f"{missing[0]} is named for memory, and is not a folder.")
    workspace = Workspace(project.as_posix(), agent_folders=named)
    folders = [folder.as_posix() for folder in named] or workspace.folders_from_root()
    waiting = [
        (paths.normalise(name, folder), folder, False) for folder in folders for name in _NAMES
    ]
    seen, contents = set[str](), set[str]()
    while waiting:
        path, scope, is_import = waiting.pop(0)
        if path in seen:
            continue
        seen.add(path)
        found = _read(workspace, path, is_import)
        if isinstance(found, LeftOut):
            yield found
        elif found and found not in contents:  # one is often a link to the other
            contents.add(found)
            yield Memory(path=path, content=found, scope=scope)
            waiting[:0] = [(imported, scope, True) for imported in imports_of(path, found)]


def _read(workspace: Workspace, path: str, is_import: bool) -> str | LeftOut:
    """Empty if there is no such file."""
    if not os.path.lexists(path):
        return ""
    if (real := workspace.locate(path)) is None:
        how = "is imported from" if is_import and not Path(path).is_symlink() else "links to a file"
        return LeftOut(path=path, reason=f"it {how} outside the project")
    if is_import and real.is_dir():  # as "@types" or "@docs" may be
        return ""
    if (file := workspace.read(path)) is None or file.text is None:
        return LeftOut(path=path, reason="it is not a readable file of at most 5 MB")
    if "\0" in file.text:
        return LeftOut(path=path, reason="it is not UTF-8 text")
    return file.text.strip()
