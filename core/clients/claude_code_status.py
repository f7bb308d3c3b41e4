"""What Claude Code hands to its status line, and a glance at the end of its session file.

It is outside that client's package, which takes too long to import for a status line.
"""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from msgspec import Struct

from inspector.core.errors import InspectorError
from inspector.core.jsonl import decode, open_lines
from inspector.core.loose import count_at, text_at, value_at
from inspector.core.model import Json, Usage
from inspector.core.tokens.counter import guess_tokens
from inspector.core.wire.anthropic import as_blocks, block_text, read_usage

_STANDARD_WINDOW = 200_000
_LONGEST_TAIL = 200  # lines


class Status(Struct, frozen=True):
    transcript: Path | None = None
    window: int | None = None  # the model's, which can be more than the client works with
    usage: Usage | None = None  # of the last call

    @classmethod
    def of(cls, handed: Json) -> Status:
        path, about = text_at(handed, "transcript_path"), handed.get("context_window")
        usage = read_usage(value_at(about, "current_usage"))
        return cls(
            Path(path) if path and "\0" not in path else None,
            count_at(about, "context_window_size") or None,
            usage if usage.input else None,
        )

    def better_than(self, guess: int | None) -> bool:
        """Whether its window should replace one that was guessed from the model's name."""
        if not self.window or self.window == guess:
            return False
        return guess in (None, _STANDARD_WINDOW) or self.window < (guess or 0)


def rough_total(path: Path | None, handed: Usage | None) -> int | None:
    """The last call's figures, and a guess at what came after it."""
    usage, tail = None, 0
    with suppress(InspectorError):
        usage, tail = _last_call(path) if path else (None, 0)
    if handed and (usage is None or usage.input != handed.input):  # the file can lag
        usage, tail = handed, 0
    return usage.input + usage.output + tail if usage else None


def _last_call(path: Path) -> tuple[Usage | None, int]:
    tail = 0
    with open_lines(path) as file:
        for _, line in islice(file.backward(), _LONGEST_TAIL):
            row = decode(line) or {}
            if row.get("subtype") == "compact_boundary":
                break
            if "uuid" not in row or row.get("isSidechain"):
                continue
            if (usage := read_usage(value_at(row, "message", "usage"))).input:
                return usage, tail
            if isinstance(content := value_at(row, "message", "content"), str | list):
                tail += sum(guess_tokens(block_text(block)) for block in as_blocks(content))
    return None, 0
