"""Memory files as a client before 2.1.270 would load them. Those versions do not store them."""

import re
from collections.abc import Iterator

from inspector.core.clients.claude_code.attachments import as_loaded, scope_of
from inspector.core.clients.claude_code.records import Version
from inspector.core.clients.claude_code.storage import config_folder, project_store
from inspector.core.clients.common.memory import inferred_item
from inspector.core.facts import MemoryFile
from inspector.core.model import Item
from inspector.core.workspace.files import Workspace
from inspector.core.workspace.memory_files import imports_of

_FOR_SOME_PATHS = re.compile(r"---\n(?:(?!---).*\n){0,30}?paths:")
_IMPORT_DEPTH = 5
_RULES_DEPTH = 4
_READS_RULES: Version = (2, 0, 64)
_KEEPS_NOTES: Version = (2, 1, 32)


def inferred_memory(workspace: Workspace, version: Version) -> tuple[Item, ...]:
    if workspace.project is None:  # another machine's session: our own files say nothing of it
        return ()
    found: dict[str, MemoryFile] = {}

    def load(path: str, scope: str | None, depth: int = 0) -> None:
        file = workspace.read(path)
        if path in found or not file or not file.text or _FOR_SOME_PATHS.match(file.text):
            return
        text = file.text.strip()
        found[path] = as_loaded(MemoryFile(path, text, scope, file.modified))
        for target in imports_of(path, text) if depth < _IMPORT_DEPTH else ():
            load(target, scope, depth + 1)

    for path, scope in _candidates(workspace, version):
        load(path, scope)
    return tuple(inferred_item(memory, workspace.folder) for memory in found.values())


def _candidates(workspace: Workspace, version: Version) -> Iterator[tuple[str, str | None]]:
    def rules(folder: str, depth: int = 0) -> Iterator[str]:
        names = workspace.names(folder) if version >= _READS_RULES and depth < _RULES_DEPTH else []
        for name in names or ():
            path = f"{folder}/{name}"
            yield from [path] if name.endswith(".md") else rules(path, depth + 1)

    config = config_folder().as_posix()
    for path in (f"{config}/CLAUDE.md", *rules(f"{config}/rules")):
        yield path, None
    for folder in workspace.folders_from_root():
        own = (f"{folder}/CLAUDE.md", f"{folder}/.claude/CLAUDE.md")
        for path in (*own, *rules(f"{folder}/.claude/rules"), f"{folder}/CLAUDE.local.md"):
            yield path, scope_of(path)
    if version >= _KEEPS_NOTES:
        yield (project_store(workspace.folder) / "memory/MEMORY.md").as_posix(), None
