"""Our own format, which `ContextLog` writes. Finding and recognising a log loads no models."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Overview, Transcript
from inspector.core.clients.common.client import FileClient
from inspector.core.clients.common.log import peek
from inspector.core.clients.common.sample import Sample
from inspector.core.clients.native.storage import HEADER, KEY, NAME, logs_folder, store_of
from inspector.core.jsonl import open_lines
from inspector.core.loose import text_at, time_at
from inspector.core.model import Source
from inspector.core.text import one_line

_LONGEST_HEAD = 50  # records


class Native(FileClient):
    key, name = KEY, NAME

    def recognises(self, sample: Sample) -> bool:
        return any(record.get("type") == HEADER for record in sample.records[:1])

    def open(self, source: Source) -> Transcript:
        from inspector.core.clients.native import transcript

        return transcript.Transcript(source.path)

    def session_files(self, folder: Path | None) -> Iterator[Path]:
        return store_of(folder).glob("*.jsonl") if folder else logs_folder().glob("*/*.jsonl")

    def overview(self, source: Source) -> Overview | None:
        with open_lines(source.path) as file:
            head = [record for _, record in islice(peek(file.forward()), _LONGEST_HEAD)]
            if not head or head[0].get("type") != HEADER:
                return None
            times = (time_at(record, "time") for _, record in peek(file.backward()))
            prompts = (text_at(record, "text") for record in head if record.get("type") == "prompt")
            folder, title = paths.normalise(text_at(head[0], "folder")), one_line(next(prompts, ""))
            updated = next(filter(None, times), None)
        # A log is cleared in place, so a new one is another agent's.
        return Overview(source, NAME, folder, title, updated, may_follow=False)


CLIENT = Native()
