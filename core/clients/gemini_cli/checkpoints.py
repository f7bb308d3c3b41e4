"""The history at points along a log, so that each past moment does not read it from its start."""

import pickle
from bisect import bisect_right
from compression import zstd
from threading import Lock

from inspector.core.clients.gemini_cli.history import History

_APART = 2_000_000  # bytes of the log


class Checkpoints:
    """They are packed, since together they could hold most of the file."""

    def __init__(self) -> None:
        self._offsets, self._packed, self._lock = [0], [b""], Lock()

    def offer(self, offset: int, history: History) -> None:
        """`history` has taken all before `offset`."""
        if offset >= self._offsets[-1] + _APART:
            with self._lock:
                if offset > self._offsets[-1]:
                    self._packed.append(zstd.compress(pickle.dumps(history), level=1))
                    self._offsets.append(offset)

    def before(self, end: int) -> tuple[int, History]:
        place = bisect_right(self._offsets, end) - 1
        history = pickle.loads(zstd.decompress(self._packed[place])) if place else History()
        return self._offsets[place], history
