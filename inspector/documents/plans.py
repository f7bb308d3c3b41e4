"""What is said about a plan before it is applied."""

from collections import Counter
from collections.abc import Iterator

from inspector.core.editing.outcome import Outcome
from inspector.core.model import Item, Kind
from inspector.core.text import abbreviate, one_line, plural
from inspector.documents import GAP, Block

type Price = tuple[float, int] | None

_LISTED = 10


def cache_cost(outcome: Outcome, price: Price) -> list[str]:
    once = f"re-caches {abbreviate(outcome.recached)} once"
    if price is None:
        return [once]
    return [f"{once} (${price[0]:.2f})", f"repaid after {plural(price[1], 'call')}"]


def about_outcome(outcome: Outcome, price: Price) -> Iterator[Block]:
    before, after = outcome.before.budget.total, outcome.after.budget.total
    change = f"{abs(outcome.saved) / max(1, before):.0%} {'less' if outcome.saved >= 0 else 'more'}"
    yield Block(f"{before:,} → {after:,} tokens ({change})", "heading")
    yield Block(f"It {', '.join(cache_cost(outcome, price))}.", "muted")
    if lost := outcome.lost_instructions:
        yield GAP
        yield Block("These instructions of yours would be lost", "heading")
        yield from (Block(f"  {one_line(sentence, 200)}", "danger") for sentence in lost)
    else:
        yield Block("No instruction of yours is lost.", "good")
    changes = outcome.changes()
    if changes:
        counts = Counter(how for _, how, _ in changes)
        yield GAP
        yield Block(
            f"What goes: {', '.join(f'{how} {n:,}' for how, n in counts.most_common())}", "heading"
        )
        yield Block("\n".join(_row(*change) for change in changes[:_LISTED]))
    for text in outcome.plan.restored:
        yield GAP
        yield Block("Added at the end", "heading")
        yield Block(text, "prose")


def _row(item: Item, how: str, saved: int) -> str:
    name = "(thinking)" if item.kind is Kind.THINKING else one_line(item.label, 52)
    return f"{saved:>8,}  {how:<10}{name}"
