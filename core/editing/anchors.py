"""What has to outlive any compaction, and the ways to make sure that it does."""

from collections.abc import Sequence

from inspector.core.editing.outcome import instructions_of
from inspector.core.editing.summary import changed_files
from inspector.core.model import Context
from inspector.core.text import one_line

_LONGEST_FOCUS, _MOST_FILES = 2_000, 12


def focus_line(context: Context, pins: Sequence[str]) -> str:
    """For the running agent's own compaction. Pins come first, then the newest instructions."""
    line = "/compact Keep these word for word:"
    quotes = dict.fromkeys([*pins, *reversed(instructions_of(context.items))])
    for quote in (f' "{one_line(text, 300)}"' for text in quotes):
        line += quote if len(line + quote) <= _LONGEST_FOCUS else ""
    files = changed_files(context.items, context.folder)[-_MOST_FILES:]
    line = f"{line} Also keep" if quotes else "/compact Keep"
    line += " the goal, the plan, decisions with their reasons, and open errors"
    return one_line(
        f"{line}, and what was done to {', '.join(files)}." if files else f"{line}.", 4_000
    )
