"""Output as plain lines, and the marks that stand for what was left out."""

import re
from collections.abc import Iterable, Sequence

from inspector.core.text import plural, split_lines

# Patterns see only the start of a line, so a huge one costs no more than a short one.
PROBED = 400

# How agents, shells and build tools say that a command ended.
EXIT = re.compile(
    r"(?:<\w++>|Error: )?(?:(?:Process|Command) exited with code|Exit [Cc]ode:?|exit status"
    r"|.{0,40}Command failed with exit code) (?P<code>-?\d++)"
    r"|Signal: (?!\(none\))|Process running with session|Script failed|Command (?:timed out|abort)"
    r"|g?make(?:\[\d++\])?: \*\*\* |Killed$|Segmentation fault"
    r"|\[[^\]]{1,60}+\] ++(?:🏁|❌) "
)
# Every reduction keeps these: an exit, a notice that the output was cut, a commit that was made.
STATUS = re.compile(
    rf"{EXIT.pattern}|\(Results are truncated|\[Showing (?:lines|last) |\[?Output t(?:oo|runc)"
    r"|Full output saved to|(?:\.\.\. \[|…)\d++ (?:lines|characters|chars|tokens) truncated"
    r"|\[[^\s\]]++ (?:\(root-commit\) )?[\da-f]{7,12}+\] "
)

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\([A-Z])")
_LEAST_SAVING = 80  # characters; less would not pay for a heading


def plain_lines(text: str) -> list[str]:
    """Without colour codes, and with only the last state of a line that was drawn again."""
    lines = split_lines(_ESCAPE.sub("", text))
    return [line.rstrip("\r").rpartition("\r")[2] for line in lines] if "\r" in text else lines


def status_lines(lines: Sequence[str]) -> list[int]:
    found = [at for at, line in enumerate(lines) if line and STATUS.match(line, 0, PROBED)]
    return found if len(found) <= 6 else found[:2] + found[-4:]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def gap(count: int, noun: str = "line") -> str:
    return f"[… {plural(count, noun)} …]"


def clipped(line: str, width: int) -> str:
    if len(line) <= width + 30:  # the mark is as long as what it would save
        return line
    tail = width // 4
    return f"{line[: width - tail]}{gap(len(line) - width, 'character')}{line[len(line) - tail :]}"


def with_gaps(rows: Iterable[tuple[int, str]], total: int) -> str:
    """Joins rows, given in order with their places among `total` lines."""
    parts, expected = [], 0
    for at, row in rows:
        if at > expected:
            parts.append(gap(at - expected))
        parts.append(row)
        expected = at + 1
    if total > expected:
        parts.append(gap(total - expected))
    return "\n".join(parts)


def if_smaller(body: str | None, original_length: int, share: float = 0.8) -> str | None:
    most = min(original_length * share, original_length - _LEAST_SAVING)
    return body if body and len(body) <= most else None
