"""The pi coding agent."""

import os
from collections.abc import Iterator
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Overview
from inspector.core.clients.common.client import FileClient, first_prompt, last_time
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.notes import is_unused_fork
from inspector.core.clients.common.sample import Sample
from inspector.core.clients.pi.entries import entry_of
from inspector.core.clients.pi.transcript import KEY, NAME, Transcript, home, read_head, store_of
from inspector.core.jsonl import open_lines
from inspector.core.loose import text_at
from inspector.core.model import Source


class Pi(FileClient):
    key, name = KEY, NAME

    def recognises(self, sample: Sample) -> bool:
        return any(record.get("type") == "session" and "cwd" in record for record in sample.records)

    def open(self, source: Source) -> Transcript:
        return Transcript(source.path)

    def session_files(self, folder: Path | None) -> Iterator[Path]:
        if chosen := os.environ.get("PI_CODING_AGENT_SESSION_DIR"):
            yield from Path(chosen).expanduser().glob("*.jsonl")
        for store in [store_of(str(folder))] if folder else home().glob("sessions/*"):
            yield from store.glob("*.jsonl")

    def session_id(self, path: Path) -> str:
        return path.stem.rpartition("_")[2]

    def overview(self, source: Source) -> Overview | None:
        with open_lines(source.path) as file:
            head = read_head(file)
            if not head or head[0][1].get("type") != "session":
                return None
            entries = filter(None, (entry_of(record, at, {}, "") for at, record in head))
            folder = paths.normalise(text_at(head[0][1], "cwd"))
            is_unused = is_unused_fork(peek(file.backward()), lambda record: "message" in record)
            return Overview(source, NAME, folder, first_prompt(entries), last_time(file), is_unused)


CLIENT = Pi()
