"""Memory files that an agent sends and does not store, read from disk as it would."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from inspector.core import paths
from inspector.core.facts import MemoryFile
from inspector.core.model import Fidelity, Item, Kind, Section, item_id
from inspector.core.workspace.files import Workspace

READ_FROM_DISK = "Memory files were read from disk: they may differ from what was sent."


def inferred_item(memory: MemoryFile, project: str) -> Item:
    return Item(
        item_id("inferred", memory.path),
        Kind.MEMORY,
        Section.MEMORY,
        paths.shorten(memory.path, project),
        f"Contents of {memory.path}:\n\n{memory.content}",
        fidelity=Fidelity.INFERRED,
        facts=(memory,),
        locked="the client loads it from disk for each request",
    )


def inferred_files(workspace: Workspace, users: Iterable[Path], names: Sequence[str]) -> list[Item]:
    """The user's own files, then the first of `names` in each folder down to the project."""
    choices: list[tuple[list[str], str | None]] = [([path.as_posix()], None) for path in users]
    choices += [([f"{top}/{name}" for name in names], top) for top in workspace.folders_from_root()]
    items = []
    for candidates, scope in choices:
        for path in candidates:
            if (file := workspace.read(path)) and file.text:
                memory = MemoryFile(path, file.text.strip(), scope, file.modified)
                items.append(inferred_item(memory, workspace.folder))
                break
    return items


def stand_in_prompt(inferred: Sequence[Item]) -> str:
    """For a preview whose system prompt is not stored."""
    texts = [item.text for item in inferred]
    return (
        "\n\n".join(["[system prompt not stored; files read from disk]", *texts]) if texts else ""
    )
