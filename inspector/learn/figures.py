"""The figures that a lesson can quote. Each is read from the engine, for the session on screen."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from inspector.core.editing.outcome import Outcome
from inspector.core.history.cache import misses_in
from inspector.core.history.chronicle import Chronicle, Step
from inspector.core.history.losses import Losses
from inspector.core.model import Item, Usage
from inspector.core.session import Snapshot
from inspector.core.simulation.rates import rates_of
from inspector.core.simulation.workload import FIXED
from inspector.core.tokens.forecast import calls_until_compaction
from inspector.core.tokens.prices import cost
from inspector.documents.history import money
from inspector.learn.lesson_screen import LessonScreen
from inspector.learn.markup import SECTIONS
from inspector.learn.schema import nearest

_CALLS = ("first", "last", "shown", "before")


class _NotThereError(Exception):
    """The screen has no such thing, or not yet."""


def _there[T](value: T | None) -> T:
    if value is None:
        raise _NotThereError
    return value


class _Scene(Struct, frozen=True):
    screen: LessonScreen
    argument: str

    @property
    def snapshot(self) -> Snapshot:
        return self.screen.present.snapshot

    @property
    def total(self) -> int:
        return self.snapshot.budget.total

    @property
    def room(self) -> tuple[int, int]:
        return self.snapshot.context.limits.room(self.total)

    @property
    def fixed(self) -> int:
        return sum(self.snapshot.budget.sections[section] for section in FIXED)

    @property
    def section(self) -> int:
        return self.snapshot.budget.sections[SECTIONS[self.argument]]

    @property
    def chronicle(self) -> Chronicle:
        return _there(self.screen.chronicle)

    @property
    def usages(self) -> Sequence[Usage]:
        return _there([step.call.usage for step in self.chronicle.steps] or None)

    @property
    def step(self) -> Step:
        count, shown = len(self.chronicle.steps), self.screen.view.at or 0
        number = dict(zip(_CALLS, (1, count, shown, shown - 1), strict=True))[self.argument]
        return self.chronicle.step(_there(number if 0 < number <= count else None))

    @property
    def item(self) -> Item:
        """Of those with such a label, the one that the plan last changed, or else the largest."""
        sizes, changed = self.snapshot.size_by_id, list(self.screen.present.plan.stubs)
        return _there(
            max(
                (item for item in self.snapshot.context.items if self.argument in item.label),
                key=lambda i: (changed.index(i.id) if i.id in changed else -1, sizes[i.id]),
                default=None,
            )
        )

    @property
    def size(self) -> int:
        return self.snapshot.size_by_id[self.item.id]

    @property
    def sendings(self) -> int:
        context = self.snapshot.context
        return sum(call.start > context.items.index(self.item) for call in context.calls)

    @property
    def outcome(self) -> Outcome:
        return _there(self.screen.present.outcome)

    @property
    def losses(self) -> Losses:
        return _there(next(reversed(_there(self.screen.timeline.timeline).losses), None))

    @property
    def uncached_cost(self) -> float:
        model = self.snapshot.context.model or ""
        return sum(_there(cost(model, Usage(u.input, u.output))) for u in self.usages)

    @property
    def write_to_read(self) -> float:
        rates = _there(rates_of(self.snapshot.context.model or ""))
        return rates.fresh / rates.cached


def _number(value: float | None) -> str:
    return f"{round(_there(value)):,}"


def _share(part: float, whole: float | None) -> str:
    return f"{part / _there(whole or None):.0%}"


def _money(dollars: float | None) -> str:
    return money(_there(dollars))


_FIGURES: dict[str, Callable[[_Scene], str]] = {
    "total": lambda s: _number(s.total),
    "share": lambda s: _share(s.total, s.snapshot.context.limits.window),
    "window": lambda s: _number(s.snapshot.context.limits.window),
    "compacts_at": lambda s: _number(s.snapshot.context.limits.compacts_at),
    "free": lambda s: _number(s.room[0]),
    "reserve": lambda s: _number(s.room[1]),
    "fixed": lambda s: _number(s.fixed),
    "fixed_share": lambda s: _share(s.fixed, s.total),
    "signal": lambda s: _share(_there(s.screen.present.review.signal), 1),
    "calls": lambda s: _number(len(s.usages)),
    "calls_in_context": lambda s: _number(len(s.snapshot.context.calls)),
    "calls_left": lambda s: _number(calls_until_compaction(s.snapshot.context, s.total)),
    "growth": lambda s: _number(
        (s.usages[-1].input - s.usages[0].input) / max(1, len(s.usages) - 1)
    ),
    "sent": lambda s: _number(sum(usage.input for usage in s.usages)),
    "cost": lambda s: _money(s.chronicle.dollars),
    "cost_without_cache": lambda s: _money(s.uncached_cost),
    "write_to_read": lambda s: f"{round(s.write_to_read, 1):g}",
    "section:": lambda s: _number(s.section),
    "section_share:": lambda s: _share(s.section, s.total),
    "item:": lambda s: _number(s.size),
    "item_share:": lambda s: _share(s.size, s.total),
    "item_calls:": lambda s: _number(s.sendings),
    "item_sent:": lambda s: _number(s.size * s.sendings),
    "item_after:": lambda s: _number(s.outcome.after.size_by_id.get(s.item.id, 0)),
    "call_number:": lambda s: _number(s.step.number),
    "call_tokens:": lambda s: _number(s.step.call.usage.input),
    "call_cost:": lambda s: _money(s.step.dollars),
    "call_cached:": lambda s: _share(s.step.call.usage.cache_read, s.step.call.usage.input),
    "call_miss_cost:": lambda s: _money(_there(misses_in(s.chronicle).get(s.step.number)).dollars),
    "plan_after": lambda s: _number(s.outcome.after.budget.total),
    "plan_saved": lambda s: _number(s.outcome.saved),
    "plan_recached": lambda s: _number(s.outcome.recached),
    "plan_price": lambda s: f"${_there(s.screen.plan_line.price)[0]:.2f}",
    "plan_repaid": lambda s: _number(_there(s.screen.plan_line.price)[1]),
    "compaction_before": lambda s: _number(s.losses.before),
    "compaction_after": lambda s: _number(s.losses.after),
}
NAMES = tuple(name.rstrip(":") for name in _FIGURES)


def check(figure: str) -> None:
    """Raises ValueError."""
    name, colon, argument = (part.strip() for part in figure.partition(":"))
    if name not in NAMES:
        raise ValueError(f"there is no figure {{{name}}}; {nearest(name, NAMES)}")
    if name + colon not in _FIGURES or (colon and not argument):
        form = f"{{{name}:…}}" if f"{name}:" in _FIGURES else f"{{{name}}}"
        raise ValueError(f"{{{figure}}} is written {form}")
    allowed = {"section": tuple(SECTIONS), "call": _CALLS}.get(name.partition("_")[0])
    if allowed and argument not in allowed:
        raise ValueError(f"{{{figure}}} must end in one of {', '.join(allowed)}")


def read(figure: str, screen: LessonScreen) -> str | None:
    name, colon, argument = (part.strip() for part in figure.partition(":"))
    try:
        return _FIGURES[name + colon](_Scene(screen, argument))
    except _NotThereError:
        return None
