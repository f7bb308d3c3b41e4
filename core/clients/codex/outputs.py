"""A tool's output as it is sent, which can be less than the file holds."""

import re
from typing import Any

from inspector.core.jsonl import decode
from inspector.core.loose import count_at, text_at, value_at

_BYTES_PER_TOKEN = 4
_HEADING = re.compile(r"(?:[A-Z](?>[\w ]+?:? )[^\n]*+\n){1,6}?Output:\n")
_EXIT = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d+)|^Script (failed)", re.M)
_CUT = re.compile(r"…\d+ (?:tokens|chars) truncated…|\ATotal output lines|\AWarning: truncated")


def as_sent(output: Any, limit: int) -> Any:
    if isinstance(output, str):
        return _limited(_reworded(output), limit) if limit else _reworded(output)
    if not limit or not isinstance(output, list):
        return output
    parts, omitted = [], 0
    for part in output:
        text = value_at(part, "text")
        if not isinstance(text, str):
            parts.append(part)
        elif text and limit > 0:
            parts.append({**part, "text": _limited(text, limit)})
            limit -= _tokens(len(text.encode(errors="replace")))
        else:
            omitted += bool(text)
    note = {"type": "input_text", "text": f"[omitted {omitted} text items ...]"}
    return [*parts, note] if omitted else parts


def is_shortened(text: str) -> bool:
    return ("truncated" in text and _CUT.search(text) is not None) or text.endswith(" items ...]")


def printed(text: str) -> tuple[str | None, bool]:
    """What a command printed, if that is all there, and whether it failed."""
    heading = _HEADING.match(text)
    if heading is None:
        return None, text.startswith(("apply_patch verification failed", "aborted"))
    status, body = _EXIT.search(heading[0]), text[heading.end() :]
    return body if status and not _CUT.search(body) else None, bool(status and status[1] != "0")


def _reworded(output: str) -> str:
    """Older versions store the result of a patch as JSON."""
    stored = decode(output) if output.startswith('{"output":') else None
    if not stored or "metadata" not in stored:
        return output
    seconds = value_at(stored, "metadata", "duration_seconds")
    took = f"{seconds:g}" if isinstance(seconds, int | float) else "0"
    status = count_at(stored, "metadata", "exit_code")
    return f"Exit code: {status}\nWall time: {took} seconds\nOutput:\n{text_at(stored, 'output')}"


def _tokens(size: int) -> int:
    return -(-size // _BYTES_PER_TOKEN)


def _limited(text: str, tokens: int) -> str:
    data, room = text.encode(errors="replace"), tokens * _BYTES_PER_TOKEN
    if len(data) <= room:
        return text
    start, end = (
        part.decode(errors="ignore") for part in (data[: room // 2], data[-(room // 2) :])
    )
    return f"{start}…{_tokens(len(data) - room)} tokens truncated…{end}"
