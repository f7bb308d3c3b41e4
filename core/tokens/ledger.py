"""Sizes items from the provider's usage figures. The tokenizer only divides them.

The growth in input from one call to the next is the real size of what was added between them.
"""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from operator import ne

from msgspec.structs import replace

from inspector.core.model import Call, Context, Item, Kind, Section
from inspector.core.tokens.budget import Budget
from inspector.core.tokens.counter import VOCABULARY, Counter, count_tokens
from inspector.core.tokens.estimator import (
    CALIBRATION_STEPS,
    Estimator,
    correction_from,
    is_open_ended,
)
from inspector.core.tokens.families import family_of

# Growth within these multiples of the estimate, give or take the slack, is the items' own.
_LOW, _HIGH, _SLACK = 0.5, 1.25, 30
# Some clients log `output_tokens` before the reply is complete.
_PLACEHOLDER_SHARE = 0.6
_SMALLEST_FALL = 2_000


def spread(total: int, weights: Sequence[int]) -> list[int]:
    """Whole shares in proportion to `weights`, adding up to exactly `total`."""
    if not any(weights):
        weights = [1] * len(weights)
    whole, running, given, shares = sum(weights), 0, 0, []
    for weight in weights:
        running += weight
        shares.append(total * running // whole - given)
        given += shares[-1]
    return shares


def has_fallen(before: Call, call: Call) -> bool:
    """Whether the input shrank by more than a passing reminder could account for."""
    was, now = before.usage.input, call.usage.input
    return before.model == call.model and now > 0 and was - now > max(_SMALLEST_FALL, was // 20)


class Ledger:
    """Give it each version of a growing context; it sizes only what is new."""

    def __init__(self, count: Counter = count_tokens) -> None:
        self._uncached_count = count
        self._items: tuple[Item, ...] = ()
        self._forget()

    def budget(self, context: Context) -> Budget:
        items, anchors = context.items, [call for call in context.calls if call.is_anchor]
        if anchors[: len(self._booked)] != self._booked or not _continues(items, self._items):
            self._forget(keep_counts=anchors[:1] == self._booked[:1])
        VOCABULARY.expect(item.text for item in items)
        self._calibrate(context, anchors)
        for call in anchors[len(self._booked) :]:
            if self._booked:
                self._book_step(items, self._booked[-1], call)
            else:
                self._book_opening(context, call)
            self._booked.append(call)
        self._items = items[: len(self._sizes)]
        return self._with_tail(context)

    def _forget(self, keep_counts: bool = False) -> None:
        if not keep_counts:
            self._count = cache(self._uncached_count)
        self._ratios: list[float] = []
        self.estimator = Estimator(family_of(None), self._count)
        self._clear_books()

    def _clear_books(self) -> None:
        self._booked: list[Call] = []
        self._items = ()
        self._sizes: list[int] = []
        self._measured: list[bool] = []
        self._gaps: dict[str, int] = {}
        self._opening_gap = 0

    def _calibrate(self, context: Context, anchors: list[Call]) -> None:
        family = family_of(context.model)
        if family != self.estimator.family:
            self._forget(keep_counts=True)
        estimator = replace(self.estimator, family=family)
        for index in range(max(1, len(self._booked)), len(anchors)):
            if len(self._ratios) == CALIBRATION_STEPS:
                break
            if ratio := estimator.step_ratio(context.items, anchors[index - 1], anchors[index]):
                self._ratios.append(ratio)
        estimator = replace(estimator, correction=correction_from(self._ratios))
        if estimator != self.estimator:
            self.estimator = estimator
            self._clear_books()

    def _estimate_unmeasured(self, context: Context, end: int) -> list[int]:
        """Sizes of the first items, using what is known of replies kept through a compaction."""
        sizes = [self.estimator.size(item) for item in context.items[:end]]
        for call in context.calls:
            if call.end > end:
                break
            sizes[call.start : call.end] = self._size_reply(context.items, call)[0]
        return sizes

    def _book_opening(self, context: Context, call: Call) -> None:
        sizes = self._estimate_unmeasured(context, call.start)
        if sum(sizes) > call.usage.input:
            sizes = spread(call.usage.input, sizes)
        self._append(sizes, measured=False)
        self._opening_gap = call.usage.input - sum(sizes)

    def _size_reply(self, items: Sequence[Item], call: Call) -> tuple[list[int], bool]:
        """The sizes of a call's reply, and whether they add up to its reported output."""
        reply, output = items[call.start : call.end], call.usage.output
        sizes = [self.estimator.size(item) for item in reply]
        hidden = [index for index, item in enumerate(reply) if is_open_ended(item)]
        if not reply or output < _PLACEHOLDER_SHARE * sum(sizes):
            return sizes, False
        if hidden and output > sum(sizes):
            return _with_surplus(sizes, hidden, output - sum(sizes)), True
        if output > 2 * sum(sizes) + _SLACK:  # more was generated than is sent again
            return sizes, False
        return spread(output, sizes), True

    def _book_step(self, items: Sequence[Item], before: Call, call: Call) -> None:
        room = call.usage.input - before.usage.input
        reply, is_known = self._size_reply(items, before)
        sizes = [self.estimator.size(item) for item in items[before.end : call.start]]
        if is_known and sizes and room - sum(reply) >= _LOW * sum(sizes):
            self._append(reply, measured=True)
            room -= sum(reply)
        else:
            sizes = reply + sizes
        added, expected = items[len(self._sizes) : call.start], sum(sizes)
        hidden = [index for index, item in enumerate(added) if is_open_ended(item)]
        if room > _HIGH * expected + _SLACK and hidden:
            self._append(_with_surplus(sizes, hidden, room - expected), measured=True)
        elif room > _HIGH * expected + _SLACK or (room > 0 and not added):
            self._append(sizes, measured=False)
            self._gaps[call.id] = self._gaps.get(call.id, 0) + room - expected
        elif room >= _LOW * expected:
            self._append(spread(room, sizes), measured=True)
        else:
            self._append(sizes, measured=False)
            at_prompt = any(item.kind is Kind.PROMPT for item in added)
            self._book_fall(items, expected - room, at_prompt)

    def _book_fall(self, items: Sequence[Item], fall: int, at_prompt: bool) -> None:
        """Something left the request unrecorded. Take it from the likeliest places first."""
        if at_prompt:  # older models drop their thinking at each prompt
            fall = self._take(fall, items, Kind.THINKING)
        for call in reversed(self._gaps):
            taken = min(fall, self._gaps[call])
            self._gaps[call] -= taken
            fall -= taken
        if fall > self._opening_gap // 4:  # too much for a change of tools: results were cleared
            fall = self._take(fall, items, Kind.RESULT)
        taken = min(fall, self._opening_gap)
        self._opening_gap -= taken
        self._take(fall - taken, items, None)

    def _take(self, wanted: int, items: Sequence[Item], kind: Kind | None) -> int:
        """Shrink booked items of this kind, or of any. Returns what is still wanted."""
        if not wanted:
            return 0
        places = [at for at in range(len(self._sizes)) if kind in (None, items[at].kind)]
        held = [self._sizes[at] for at in places]
        taken = min(wanted, sum(held))
        for at, size in zip(places, spread(sum(held) - taken, held), strict=True):
            self._sizes[at], self._measured[at] = size, False
        return wanted - taken

    def _append(self, sizes: list[int], measured: bool) -> None:
        self._sizes += sizes
        self._measured += [measured] * len(sizes)

    def _with_tail(self, context: Context) -> Budget:
        """Add what came after the last call's input, which is not booked until the next call."""
        items, opening_gap, counted = context.items, self._opening_gap, 0
        if self._booked:
            last = self._booked[-1]
            reply, is_known = self._size_reply(items, last)
            sizes = self._sizes + reply + [self.estimator.size(item) for item in items[last.end :]]
            measured = self._measured + [is_known] * len(reply)
            if last.adjusted:
                measured = []
            else:
                counted = last.usage.input + (sum(reply) if is_known else 0)
        else:
            sizes, measured = self._estimate_unmeasured(context, len(items)), []
            if opening := context.opening:
                shown = sum(map(self.estimator.size, opening.items))
                opening_gap = max(0, opening.call.usage.input - shown)
        sections = dict.fromkeys(Section, 0)
        for item, size in zip(items, sizes, strict=True):
            sections[item.section] += size
        sections[Section.UNLOGGED] = opening_gap + sum(self._gaps.values())
        return Budget(
            sizes=tuple(sizes),
            measured=(*measured, *[False] * (len(sizes) - len(measured))),
            sections=sections,
            opening_gap=opening_gap,
            gaps=dict(self._gaps),
            estimated=sum(sections.values()) - counted,
        )


def _continues(items: Sequence[Item], known: Sequence[Item]) -> bool:
    """A prompt moves from `user` to `history` and is still the same item."""
    changed = compress(zip(items, known, strict=False), map(ne, items, known, strict=False))
    return len(items) >= len(known) and all(
        replace(now, section=was.section) == was for now, was in changed
    )


def _with_surplus(sizes: list[int], receivers: list[int], surplus: int) -> list[int]:
    grown = list(sizes)
    for at, share in zip(receivers, spread(surplus, [sizes[at] for at in receivers]), strict=True):
        grown[at] += share
    return grown
