"""Calls that paid again for input that the provider had cached, and why."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise

from inspector.core.clients.events import Change
from inspector.core.history.chronicle import Chronicle, Step
from inspector.core.text import duration
from inspector.core.tokens.ledger import has_fallen
from inspector.core.tokens.prices import cost

_SHORT_LIFE, _LONG_LIFE = timedelta(minutes=5), timedelta(hours=1)
# Providers cache in blocks, and never the last few tokens.
_SMALLEST_MISS, _SMALLEST_SHARE = 2_048, 0.2
_CHANGES = {
    Change.TOOLS: "the set of tools changed",
    Change.SYSTEM: "the system prompt changed",
    Change.RESUME: "the session was resumed",
}


@dataclass(frozen=True, slots=True)
class Miss:
    cause: str  # idle, model, tools, system, history, resume or unknown
    reason: str  # in words
    tokens: int
    dollars: float | None  # beyond what reading them from the cache would have cost


def misses_in(chronicle: Chronicle) -> dict[int, Miss]:
    """By call number."""
    steps = [step for step in chronicle.steps if step.call.usage.input]
    cached = {s.call.model for s in steps if s.call.usage.cache_read or s.call.usage.cache_write}
    misses, life = {}, _SHORT_LIFE
    for before, step in pairwise(steps):
        was, usage = before.call.usage, step.call.usage
        if was.cache_write:
            life = _LONG_LIFE if was.cache_write_1h else _SHORT_LIFE
        stored = was.cache_read + was.cache_write if was.cache_write else was.input
        expected = min(stored, usage.input)
        tokens = expected - usage.cache_read
        if before.call.model in cached and tokens > max(_SMALLEST_MISS, expected * _SMALLEST_SHARE):
            cause = _cause(chronicle, before, step, life)
            misses[step.number] = Miss(*cause, tokens, _price(step, tokens))
    return misses


def _cause(chronicle: Chronicle, before: Step, step: Step, life: timedelta) -> tuple[str, str]:
    """Of several, the one that spoils the most of the cache."""
    if before.call.model != step.call.model:
        return "model", f"the model changed to {step.call.model}"
    if before.call.time and step.call.time and (idle := step.call.time - before.call.time) > life:
        return "idle", f"it expired in a pause of {duration(idle)}"
    changes = [change for change in _CHANGES if change in step.changes]
    end = chronicle.eras[before.era].end if step.era != before.era else None
    if end and changes in ([], [Change.RESUME]):
        return "history", f"the history changed ({end.cause})"
    if changes:
        return changes[0].value, _CHANGES[changes[0]]
    if has_fallen(before.call, step.call):
        return "history", "the history changed (something was cleared from it)"
    return "unknown", "the file does not show why"


def _price(step: Step, tokens: int) -> float | None:
    usage = step.call.usage
    written = max(0, usage.cache_write - tokens)
    with_hit = replace(
        usage,
        cache_read=usage.cache_read + tokens,
        cache_write=written,
        cache_write_1h=min(written, usage.cache_write_1h),
    )
    paid, due = (cost(step.call.model, figures, step.call.time) for figures in (usage, with_hit))
    return None if paid is None or due is None else paid - due
