"""Where Claude Code keeps its files."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from inspector.core.errors import InspectorError
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import text_at
from inspector.core.model import Json
from inspector.core.paths import is_plain_name

_LONGEST_NAME = 200  # a longer folder name is cut here and given a hash
_LARGEST_META = 100_000


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def project_store(folder: str) -> Path:
    """Where the sessions that were started in `folder` are."""
    projects, name = config_folder() / "projects", re.sub(r"[^A-Za-z0-9]", "-", folder)
    if len(name) > _LONGEST_NAME:
        name = name[:_LONGEST_NAME]
        return next(projects.glob(f"{name}*"), projects / name)
    return projects / name


def sessions_in(store: Path) -> Iterator[Path]:
    return (path for path in store.glob("*.jsonl") if not path.name.startswith("agent-"))


def subagent_file(
    session: Path, session_ids: list[str], call_id: str, agent_id: str
) -> Path | None:
    """`session_ids` name other sessions whose subagents this one inherited."""
    for folder in _subagent_folders(session, session_ids):
        if is_plain_name(agent_id) and (path := folder / f"agent-{agent_id}.jsonl").is_file():
            return path
        for meta in folder.glob("agent-*.meta.json"):
            path = meta.with_name(meta.name.removesuffix(".meta.json") + ".jsonl")
            if _meta(meta).get("toolUseId") == call_id and path.is_file():
                return path
    return None


def subagent_files(session: Path, session_ids: list[str], agent_ids: list[str]) -> list[Path]:
    """Those of a workflow are in folders of their own; early versions have no side folder."""
    *own, beside = _subagent_folders(session, session_ids)
    store = beside.resolve()
    own = [folder for folder in own if folder.resolve().is_relative_to(store)]
    found = [path for folder in own for path in sorted(folder.rglob("agent-*.jsonl"))]
    found += [beside / f"agent-{name}.jsonl" for name in agent_ids if is_plain_name(name)]
    return [
        path
        for path in dict.fromkeys(found)
        if path.is_file() and path.resolve().is_relative_to(store)
    ]


def _subagent_folders(session: Path, session_ids: list[str]) -> list[Path]:
    names = [session.stem, *(name for name in session_ids if is_plain_name(name))]
    return [*(session.parent / name / "subagents" for name in names), session.parent]


def all_subagents() -> Iterator[tuple[Path, str]]:
    """Each with the id of its session."""
    for store in (config_folder() / "projects").glob("*"):
        for folder in store.glob("*/subagents"):
            yield from ((path, folder.parent.name) for path in folder.rglob("agent-*.jsonl"))
        for path in store.glob("agent-*.jsonl"):
            with suppress(InspectorError):
                yield path, _session_named_in(path)


def task_of(subagent: Path) -> str:
    """The few words with which its parent started it."""
    return text_at(_meta(subagent.with_suffix(".meta.json")), "description")


@cache
def _session_named_in(path: Path) -> str:
    with open_lines(path) as file:
        for _, line in file.forward():
            return text_at(decode(line), "sessionId")
    raise InspectorError(f"{path} is empty.")  # so that it is not remembered


def _meta(meta: Path) -> Json:
    with suppress(OSError):
        if meta.is_file() and meta.stat().st_size <= _LARGEST_META:
            return decode(meta.read_bytes()) or {}
    return {}
