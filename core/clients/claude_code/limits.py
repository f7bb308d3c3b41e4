"""The window that the client works with, and where it compacts. Evidence beats the model's name."""

from inspector.core.clients.claude_code.records import Row
from inspector.core.clients.claude_code.state import LOGS_REQUESTS, State
from inspector.core.loose import count_at, value_at
from inspector.core.model import Limits
from inspector.core.text import abbreviate
from inspector.core.tokens.families import claude_generation
from inspector.core.tokens.prices import published_window

_STANDARD, _EXTENDED, _LONG = 200_000, 400_000, 1_000_000
_BUFFER = 33_000
_OVERSHOOT = 0.9  # a compaction comes a little past its threshold, or by chance a little before
_SMALLEST_THRESHOLD = 50_000


def limits_of(state: State, root: Row | None, largest_call: int) -> Limits:
    """`largest_call` is the largest input that the current model accepted in this context."""
    window, evidence, guessed = _window(state, _automatic_compaction(root, state))
    if window and largest_call > window:
        window = next((size for size in _sizes(state) if size >= largest_call), None)
        evidence, guessed = f"raised by a call of {abbreviate(largest_call)}", False
    compacts_at = window - _BUFFER if window and window > _BUFFER else None
    older_model = (claude_generation(state.model) or (9,)) < (4, 6)
    waits_for_error = guessed and older_model and state.version >= LOGS_REQUESTS
    if waits_for_error or largest_call > (compacts_at or 0):
        compacts_at = None
    return Limits(window, compacts_at, evidence, guessed)


def _sizes(state: State) -> tuple[int, ...]:
    return (_STANDARD, _EXTENDED, _LONG) if state.version >= LOGS_REQUESTS else (_STANDARD, _LONG)


def _automatic_compaction(root: Row | None, state: State) -> int | None:
    metadata = root.raw.get("compactMetadata") if root else None
    size = count_at(metadata, "preTokens")
    if value_at(metadata, "trigger") != "auto" or state.switched:
        return None
    return size if size >= _SMALLEST_THRESHOLD else None


def _window(state: State, compacted_at: int | None) -> tuple[int | None, str, bool]:
    if state.reported_window:
        return state.reported_window, "as /context reported", False
    if compacted_at:
        fitting = [size for size in _sizes(state) if (size - _BUFFER) * _OVERSHOOT <= compacted_at]
        window = max(fitting, default=round(compacted_at + _BUFFER, -3))
        return window, f"from an automatic compaction at {abbreviate(compacted_at)}", False
    if state.long_context:
        return _LONG, "from the choice of a 1M model", False
    generation = claude_generation(state.model)
    if state.model and not generation and (published := published_window(state.model)):
        return published, "guessed from the model's name", True
    extended = (generation or ()) >= (4, 7) and state.version >= LOGS_REQUESTS
    basis = "the model's name" if generation else "the client's default"
    return _EXTENDED if extended else _STANDARD, f"guessed from {basis}", True
