"""OpenAI's Codex CLI."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from inspector.core.clients.base import Listing, Overview
from inspector.core.clients.codex import storage
from inspector.core.clients.codex.history import read_head
from inspector.core.clients.codex.transcript import KEY, NAME, Transcript
from inspector.core.clients.common.client import FileClient, first_prompt, last_time
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.notes import is_unused_fork
from inspector.core.clients.common.sample import Sample
from inspector.core.errors import InspectorError
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import text_at, value_at
from inspector.core.model import Source
from inspector.core.text import compact_json, one_line

_OWN_RECORDS = ("session_meta", "response_item", "turn_context")
_START_OF_HEADER = 4_096  # the folder comes before the long instructions


def _may_hold(path: Path, mark: bytes) -> bool:
    if not mark or path.suffix == ".zst":
        return True
    with suppress(InspectorError), open_lines(path) as file:
        return mark in file.start(_START_OF_HEADER)
    return False


@cache
def _parent_of(path: Path) -> str:
    """The thread that started a subagent; empty for a session."""
    if (record := decode(storage.first_line(path))) is None:
        raise InspectorError(f"{path} has no header yet.")  # so that it is not remembered
    spawn = value_at(record, "payload", "source", "subagent")
    named = text_at(spawn, "thread_spawn", "parent_thread_id")
    return (named or text_at(record, "payload", "parent_thread_id")) if spawn else ""


class Codex(FileClient):
    key, name = KEY, NAME
    turn_endings = ("<turn_aborted>",)

    def recognises(self, sample: Sample) -> bool:
        return any(r.get("type") in _OWN_RECORDS and "payload" in r for r in sample.records)

    def open(self, source: Source) -> Transcript:
        return Transcript(source.path)

    def session_files(self, folder: Path | None) -> Iterator[Path]:
        # All folders' sessions are mixed, and parsing the head of each would be slow.
        mark = compact_json(folder.name)[1:].encode() if folder and folder.name.isascii() else b""
        return (path for path in storage.rollouts(storage.home()) if _may_hold(path, mark))

    def session_id(self, path: Path) -> str:
        return storage.thread_of(path)

    def neighbours(self, source: Source) -> Iterator[Source]:
        own = storage.thread_of(source.path)
        return (
            Source(p) for p in storage.recent_beside(source.path) if storage.thread_of(p) != own
        )

    def subagents(self) -> Iterator[tuple[Listing, str]]:
        for listing in self.listings():
            with suppress(InspectorError):
                if parent := _parent_of(listing.source.path):
                    yield listing, parent

    def subagent_overview(self, source: Source) -> Overview | None:
        return self._overview(source, True)

    def overview(self, source: Source) -> Overview | None:
        return self._overview(source, False)

    def _overview(self, source: Source, may_be_subagent: bool) -> Overview | None:
        with open_lines(source.path) as file:
            header, history = read_head(file)
            spawn = value_at(header, "source", "subagent")
            if not header or (spawn and not may_be_subagent):
                return None
            # A subagent begins with a copy of its parent's prompts.
            name = text_at(spawn, "thread_spawn", "agent_path").rpartition("/")[2]
            title = one_line(name) or first_prompt(history.entries)
            is_unused = is_unused_fork(
                peek(file.backward()), lambda record: record.get("type") == "response_item"
            )
            return Overview(source, NAME, history.folder, title, last_time(file), is_unused)


CLIENT = Codex()
