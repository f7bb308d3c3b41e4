"""A context as sizes alone, and what each strategy does to them."""

from collections.abc import Callable

from inspector.core.editing.compaction import KEPT_ROUNDS
from inspector.core.editing.operations import LIMIT
from inspector.core.editing.summary import CAP

# Measured on the engine's plans; tests/test_simulation.py holds the two together.
_STUB, _SUMMARY_FRAME, _SUMMARY_SHARE = 50, 150, 0.1
_REDUCED_ROUNDS = 10


class Pile:
    def __init__(self) -> None:
        self.fixed = self.total = self._unmanaged = 0
        self.unchanged = 0  # the start that is as the last call was sent it
        self.written = 0  # tokens of summary that the model had to write
        self._summary = 0
        self._said: list[int] = []
        self._results: list[int] = []
        self._starts: list[int] = []  # where each round would begin if nothing had been done
        self._bare = 0  # the rounds before this have nothing left to evict

    def add(self, fixed: int, said: int, result: int) -> None:
        self.total, self.fixed = self.total + fixed - self.fixed, fixed
        if said < 0:
            said, result = 0, self._take_back(-said)
        self.unchanged = min(self.unchanged, self.total + said + result)
        self._said.append(said)
        self._results.append(result)
        self._starts.append(self._unmanaged)
        self.total += said + result
        self._unmanaged += said + result

    def _take_back(self, tokens: int) -> int:
        """As a rewind does, newest first, by the sizes that the rounds first had.

        Returns how much too much went with the last of them.
        """
        target = max(0, self._unmanaged - tokens)
        while self._starts and self._unmanaged > target:
            self._unmanaged = self._starts.pop()
            self.total -= self._said.pop() + self._results.pop()
        if self._unmanaged > target:  # into what the summary stands for
            self._summary, self._unmanaged = min(self._summary, target), target
            self.total = self.fixed + self._summary
        self._bare = min(self._bare, len(self._said))
        return target - self._unmanaged

    def _shrink(self, rounds: range, size: int, target: int = 0) -> None:
        """Cuts their results to `size`, oldest first, until the total is within `target`."""
        is_first = True
        for at in rounds:
            if self.total > target and self._results[at] > size:
                if is_first:
                    since = sum(self._results[at:]) + sum(self._said[at + 1 :])
                    self.unchanged, is_first = min(self.unchanged, self.total - since), False
                self.total -= self._results[at] - size
                self._results[at] = size

    def _summarise(self, keep: int, size: int | None = None) -> None:
        if (gone := len(self._said) - keep) > 0:
            quoted = round((sum(self._said[:gone]) + sum(self._results[:gone])) * _SUMMARY_SHARE)
            self._summary = size or min(CAP, (self._summary or _SUMMARY_FRAME) + quoted)
            del self._said[:gone], self._results[:gone], self._starts[:gone]
            self.total = self.fixed + self._summary + sum(self._said) + sum(self._results)
            self.unchanged, self._bare = min(self.unchanged, self.fixed), 0

    def trim(self) -> None:
        self._shrink(range(len(self._said))[-1:], LIMIT + _STUB)

    def micro(self, target: int = 0) -> None:
        old = max(0, len(self._said) - KEPT_ROUNDS)
        self._shrink(range(self._bare, old), _STUB, target)
        while self._bare < old and self._results[self._bare] <= _STUB:
            self._bare += 1

    def summary(self) -> None:
        self._summarise(KEPT_ROUNDS)

    def tiered(self) -> None:
        self._summarise(_REDUCED_ROUNDS)
        self._shrink(range(len(self._said) - KEPT_ROUNDS), LIMIT + _STUB)

    def fit(self) -> None:
        target = (self.total + self.fixed) // 2
        self.micro(target)
        excess, keep = self.total - target, len(self._said)
        while excess > 0 and keep > KEPT_ROUNDS:
            excess -= round((self._said[-keep] + self._results[-keep]) * (1 - _SUMMARY_SHARE))
            keep -= 1
        self._summarise(keep)
        self._shrink(range(len(self._said)) if self.total > target else range(0), _STUB, target)

    def agent(self) -> None:
        if self.total > self.fixed + CAP:
            self._summarise(0, CAP)
            self.written = CAP


STRATEGIES: dict[str, Callable[[Pile], None]] = {
    "none": lambda _: None,
    "trim": Pile.trim,
    "micro": Pile.micro,
    "fit": Pile.fit,
    "tiered": Pile.tiered,
    "summary": Pile.summary,
    "agent": Pile.agent,
}
