"""How things are named and coloured, the same in the app and on the command line."""

import re
from pathlib import Path

from inspector.core import paths
from inspector.core.model import Context, Finding, Section
from inspector.core.session import Snapshot
from inspector.core.text import abbreviate, plural
from inspector.core.tokens.forecast import calls_until_compaction

# From the most fixed to the most changing, which is also the order of the bar.
SECTION_NAMES = {
    Section.UNLOGGED: "unlogged",
    Section.SYSTEM: "system",
    Section.TOOLS: "tools",
    Section.MEMORY: "memory",
    Section.ENVIRONMENT: "env",
    Section.HISTORY: "history",
    Section.RETRIEVED: "retrieved",
    Section.TOOL_RESULTS: "results",
    Section.USER: "user",
}
# Without colour, a letter tells the sections apart.
SECTION_LETTERS = dict(zip(SECTION_NAMES, "?STMEHROU", strict=True))
# Okabe and Ito's palette, which people with any common colour blindness can tell apart.
SECTION_COLOURS = {
    Section.UNLOGGED: "#7A8194",
    Section.SYSTEM: "#CC79A7",
    Section.TOOLS: "#0072B2",
    Section.MEMORY: "#F0E442",
    Section.ENVIRONMENT: "#D55E00",
    Section.HISTORY: "#56B4E9",
    Section.RETRIEVED: "#009E73",
    Section.TOOL_RESULTS: "#E69F00",
    Section.USER: "#F5F5F5",
}

EIGHTHS = " ▏▎▍▌▋▊▉█"

_MARKS = {
    "contradiction": "conflict",
    "repeated": "repeat",
    "oversized": "large",
    "unused_tools": "unused",
    "unused_document": "unused",
}
_MARK_COLOURS = dict.fromkeys(("conflict", "damage", "failed", "override", "cut"), "danger")
_MARK_COLOURS |= dict.fromkeys(("stale", "fall", "buried"), "warning")
_MARK_COLOURS |= dict.fromkeys(("waste", "repeat", "large", "unused"), "accent")
_MARK_COLOURS["pinned"] = "good"
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean(text: str) -> str:
    """Every piece of session text passes through here before it reaches a terminal."""
    return _UNPRINTABLE.sub(_stand_in, text.replace("\r\n", "\n")).expandtabs(4)


def clean_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(0x2400 + code) if code < 0x20 else "\ufffd"


def mark_of(finding: Finding) -> str:
    """One short word."""
    return _MARKS.get(finding.topic) or _MARKS.get(finding.kind, finding.kind)


def colour_of(mark: str) -> str:
    """The name of a colour of the palette."""
    return _MARK_COLOURS.get(mark, "muted")


def gauge(eighths: int) -> str:
    cells, rest = divmod(eighths, 8)
    return ("█" * cells + EIGHTHS[rest]).rstrip()


def folder_name(folder: str) -> str:
    home = Path.home().as_posix()
    short = f"~/{paths.shorten(folder, home)}" if paths.is_within(folder, home) else folder
    return short.removesuffix("/.") or "(no folder)"


def model_name(context: Context) -> str:
    return re.sub(r"^claude-|-\d{8}$", "", context.model or "no reply yet")


def share(snapshot: Snapshot) -> str:
    """The words after the total: "of 200,000 (53%)"."""
    window = snapshot.context.limits.window
    return f"of {window:,} ({snapshot.budget.total / window:.0%})" if window else "tokens"


def outlook(snapshot: Snapshot, signal: float | None, brevity: int = 0) -> list[str]:
    """Short facts about the budget, the most useful first. `brevity` is 0, 1 or 2."""
    context, total, facts = snapshot.context, snapshot.budget.total, []
    if threshold := context.limits.compacts_at:
        calls = calls_until_compaction(context, total)
        when = (
            f", about {plural(calls, 'call')} away"
            if calls and calls < 1000 and brevity < 2
            else ""
        )
        facts.append(
            f"compacts at {abbreviate(threshold)}{', due now' if total >= threshold else when}"
        )
    limits = context.limits
    short = "guessed" if limits.guessed else "from evidence"
    facts.append(f"window {short if brevity and limits.window else limits.evidence}")
    if signal is not None:
        facts.append(f"signal {signal:.0%}")
    if (call := context.last_call) and not call.adjusted:
        facts.append(f"cache {call.usage.cache_read / call.usage.input:.0%}")
    if snapshot.budget.estimated > 0:
        facts.append(f"{abbreviate(snapshot.budget.estimated)} estimated")
    return facts
