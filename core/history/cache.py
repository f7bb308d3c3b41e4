"""Calls that paid again for input that the provider had cached, and why."""

from datetime import timedelta
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.events import Break, Cause, Change
from inspector.core.history.chronicle import Chronicle, Step
from inspector.core.text import duration
from inspector.core.tokens.prices import cost

_SHORT_LIFE, _LONG_LIFE = timedelta(minutes=5), timedelta(hours=1)
# Providers cache in blocks, and never the last few tokens.
_SMALLEST_MISS, _SMALLEST_SHARE = 2_048, 0.2
_CHANGES = {
    Change.TOOLS: "the set of tools changed",
    Change.SYSTEM: "the system prompt changed",
    Change.RESUME: "the session was resumed",
}


class Miss(Struct, frozen=True):
    cause: str  # idle, model, tools, system, history, resume or unknown
    reason: str  # in words
    tokens: int
    dollars: float | None  # beyond what reading them from the cache would have cost


def misses_in(chronicle: Chronicle) -> dict[int, Miss]:
    """By call number."""
    steps = [step for step in chronicle.steps if step.call.usage.input]
    reading = {step.call.model for step in steps if step.call.usage.cache_read}
    writing = {step.call.model for step in steps if step.call.usage.cache_write}
    misses, life = {}, _SHORT_LIFE
    for before, step in pairwise(steps):
        was, usage, model = before.call.usage, step.call.usage, before.call.model
        if was.cache_write:
            life = _LONG_LIFE if was.cache_write_1h else _SHORT_LIFE
        # A provider that does not report what it stores, stores all.
        stored = (
            was.cache_read + was.cache_write if model in writing else was.input * (model in reading)
        )
        expected = min(stored, usage.input)
        tokens, end = expected - usage.cache_read, _break_between(chronicle, before, step)
        is_same_conversation = not end or end.cause is not Cause.OTHER_THREAD
        if is_same_conversation and tokens > max(_SMALLEST_MISS, expected * _SMALLEST_SHARE):
            cause = _cause(before, step, end, life)
            misses[step.number] = Miss(*cause, tokens, _price(step, tokens))
    return misses


def _break_between(chronicle: Chronicle, before: Step, step: Step) -> Break | None:
    return chronicle.eras[before.era].end if step.era != before.era else None


def _cause(before: Step, step: Step, end: Break | None, life: timedelta) -> tuple[str, str]:
    """Of several, the one that spoils the most of the cache."""
    if before.call.model != step.call.model:
        return "model", f"the model changed to {step.call.model}"
    if before.call.time and step.call.time and (idle := step.call.time - before.call.time) > life:
        return "idle", f"it expired in a pause of {duration(idle)}"
    changes = [change for change in _CHANGES if change in step.changes]
    if end and changes in ([], [Change.RESUME]):
        return "history", f"the history changed ({end.cause})"
    if changes:
        return changes[0].value, _CHANGES[changes[0]]
    if step.call.usage.input < before.call.usage.input:
        return "history", "the history changed (something was taken out of it)"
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
