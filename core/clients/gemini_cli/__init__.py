"""Google's Gemini CLI."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from inspector.core.clients.base import Overview
from inspector.core.clients.common.client import FileClient, first_prompt
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.sample import Sample
from inspector.core.clients.gemini_cli.entries import Projection
from inspector.core.clients.gemini_cli.history import History
from inspector.core.clients.gemini_cli.transcript import (
    KEY,
    NAME,
    Transcript,
    folder_of,
    homes,
    project_of,
)
from inspector.core.jsonl import open_lines
from inspector.core.loose import time_at, value_at
from inspector.core.model import Source

_RECORDS_AT_AN_END = 8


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
        for store in (found for home in homes() for found in home.glob("tmp/*")):
            if folder is None or project_of(store).lower() in ("", folder.as_posix().lower()):
                yield from store.glob("chats/session-*.json*")

    def session_id(self, path: Path) -> str:
        return path.stem.rpartition("-")[2]

    def overview(self, source: Source) -> Overview | None:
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
        if not history.messages or history.header.get("kind") == "subagent":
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
        return Overview(
            source, NAME, folder_of(source.path, history), title, next(filter(None, times), None)
        )


CLIENT = GeminiCli()
