"""The start of an input, read once, from which each agent's package tells whether it is its own."""

import codecs
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from inspector.core.clients.common.log import peek
from inspector.core.jsonl import open_lines
from inspector.core.model import Json

_LINES, _BYTES = 2_000, 1 << 18


class Sample:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.start = b""
        self.records: list[Json] = []
        if not path.is_dir():
            with open_lines(path) as file:
                self.start = file.start(64).removeprefix(codecs.BOM_UTF8).lstrip()
                lines = islice(file.forward(), _LINES)
                self.records = [
                    record for _, record in peek(takewhile(lambda line: line[0] < _BYTES, lines))
                ]

    @cached_property
    def document(self) -> Any:
        """The whole file as one JSON value, or None."""
        if not self.start.startswith((b"{", b"[")):
            return None
        with open_lines(self.path) as file:
            return file.document()
