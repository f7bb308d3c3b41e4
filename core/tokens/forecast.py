"""When the client will compact by itself."""

from itertools import pairwise
from math import ceil

from inspector.core.model import Context

_RECENT_CALLS = 20
_FEWEST_STEPS = 3


def calls_until_compaction(context: Context, total: int) -> int | None:
    """At the mean growth of recent calls. None if there is too little to go by."""
    threshold = context.limits.compacts_at
    inputs = [call.usage.input for call in context.calls[-_RECENT_CALLS:] if call.is_anchor]
    steps = [after - before for before, after in pairwise(inputs) if after > before]
    if threshold is None or len(steps) < _FEWEST_STEPS:
        return None
    return max(0, ceil((threshold - total) * len(steps) / sum(steps)))
