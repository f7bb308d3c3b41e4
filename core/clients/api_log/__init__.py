"""Logs of raw API requests, from a program of one's own."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core.clients.api_log.exchanges import is_message, request_in
from inspector.core.clients.api_log.projection import KEY, NAME
from inspector.core.clients.api_log.transcript import (
    FileTranscript,
    FolderTranscript,
    files_in,
    read_file,
    records_of,
)
from inspector.core.clients.base import Listing, Overview
from inspector.core.clients.common.sample import Sample
from inspector.core.model import Source


class ApiLog:
    key, name = KEY, NAME

    def recognises(self, sample: Sample) -> bool:
        if sample.path.is_dir():
            return any(request_in(read_file(path)) for path in files_in(sample.path)[::-1])
        records = [*sample.records, *records_of(sample.document)]
        return any(request_in(record) or is_message(record) for record in records)

    def open(self, source: Source) -> FileTranscript | FolderTranscript:
        return (FolderTranscript if source.path.is_dir() else FileTranscript)(source.path)

    def listings(self, folder: Path | None = None) -> Iterator[Listing]:
        return iter(())  # logs have no usual place

    def neighbours(self, source: Source) -> Iterator[Source]:
        return iter(())

    def overview(self, source: Source) -> Overview | None:
        return None


CLIENT = ApiLog()
