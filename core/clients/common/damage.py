"""Findings about a session's structure."""

from inspector.core.model import Finding, Severity
from inspector.core.text import plural

_RESTORE = "If another tool rewrote this file, resume from a copy made before it did."


def unanswered(count: int, items: tuple[str, ...]) -> Finding:
    message = f"{plural(count, 'tool call')} got no result."
    fix = "If the call mattered, ask the agent to check whether it took effect."
    return Finding("damage", Severity.LOW, items, message, fix, topic="unanswered")


def orphans(count: int, items: tuple[str, ...]) -> Finding:
    message = f"{plural(count, 'tool result')} had no call; the API accepts no such result."
    return Finding("damage", Severity.MEDIUM, items, message, _RESTORE, topic="orphans")


def broken_chain(is_cycle: bool, items: tuple[str, ...] = ()) -> Finding:
    missing = "A record's parent is missing, so a resumed session loses all before it."
    message = "The records' parents form a cycle." if is_cycle else missing
    return Finding("damage", Severity.HIGH, items, message, _RESTORE, topic="chain")
