"""Google's Gemini CLI."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from inspector.core.clients.base import Listing, Overview
from inspector.core.clients.common.client import FileClient, first_prompt
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.notes import is_unused_fork, notes_in
from inspector.core.clients.common.sample import Sample
from inspector.core.clients.gemini_cli.entries import Projection
from inspector.core.clients.gemini_cli.history import History
from inspector.core.clients.gemini_cli.transcript import (
    KEY,
    NAME,
    Transcript,
    folder_of,
    project_of,
    stores,
)
from inspector.core.jsonl import open_lines
from inspector.core.loose import list_at, text_at, time_at, value_at
from inspector.core.model import Json, Source
from inspector.core.workspace.files import modified

_RECORDS_AT_AN_END = 8
_ID_IN_NAME = 8  # characters of a session's id


def _is_unused_fork(newest_first: list[Json]) -> bool:
    """A document is written anew with each message, and keeps the fork's note."""
    if newest_first and "messages" in (document := newest_first[0]):
        last = list_at(document, "messages")[-1:]
        return [text_at(message, "id") for message in last] == [notes_in(document).get("last")]
    return is_unused_fork(enumerate(newest_first), lambda record: "id" in record)


class GeminiCli(FileClient):
    key, name = KEY, NAME

    def recognises(self, sample: Sample) -> bool:
        records = sample.records[:3]
        return any("projectHash" in r for r in records) or bool(
            value_at(sample.document, "projectHash")
        )

    def open(self, source: Source) -> Transcript:
        return Transcript(source.path)

    def session_files(self, folder: Path | None) -> Iterator[Path]:
        for store in stores():
            if folder is None or project_of(store).lower() in ("", folder.as_posix().lower()):
                yield from store.glob("chats/session-*.json*")

    def session_id(self, path: Path) -> str:
        return path.stem.rpartition("-")[2]

    def subagents(self) -> Iterator[tuple[Listing, str]]:
        for path in (path for store in stores() for path in store.glob("chats/*/*.jsonl")):
            yield Listing(Source(path), path.stem, modified(path)), path.parent.name[:_ID_IN_NAME]

    def subagent_overview(self, source: Source) -> Overview | None:
        return self._overview(source, True)

    def overview(self, source: Source) -> Overview | None:
        return self._overview(source, False)

    def _overview(self, source: Source, may_be_subagent: bool) -> Overview | None:
        history = History()
        with open_lines(source.path) as file:
            whole = file.document()
            start, end = (
                [whole]
                if isinstance(whole, dict)
                else [r for _, r in islice(peek(lines), _RECORDS_AT_AN_END)]
                for lines in (file.forward(), file.backward())
            )
        for record in start:
            history.take(record)
        is_subagent = history.header.get("kind") == "subagent"
        if not history.messages or (is_subagent and not may_be_subagent):
            return None
        times = (
            time_at(r, "$set", "lastUpdated")
            or time_at(r, "lastUpdated")
            or time_at(r, "timestamp")
            for r in end
        )
        title = first_prompt(
            Projection().entries(list(history.messages.values())[:_RECORDS_AT_AN_END], "")
        )
        folder, updated = folder_of(source.path, history), next(filter(None, times), None)
        return Overview(source, NAME, folder, title, updated, _is_unused_fork(end))


CLIENT = GeminiCli()
