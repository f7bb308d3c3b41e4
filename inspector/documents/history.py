"""What is said about a call, a compaction, and the difference between two calls."""

from collections.abc import Iterator, Sequence

from inspector.core.clients.events import Break, Cause
from inspector.core.history.comparison import Comparison, Sized
from inspector.core.history.losses import Fate, Losses, Words
from inspector.core.history.timeline import Point, Timeline
from inspector.core.model import Finding
from inspector.core.text import abbreviate, one_line, plural
from inspector.display import SECTION_NAMES, colour_of, mark_of
from inspector.documents import GAP, Block

MISS, FALL, FINDING = "✕", "↓", "!"

_NAMES = {
    Cause.COMPACTION: "a compaction",
    Cause.REWIND: "a rewind",
    Cause.BROKEN_LINK: "a broken link",
    Cause.EDIT: "an edit",
    Cause.OTHER_THREAD: "a switch to another conversation",
}
_TRIGGERS = {
    "auto": "an automatic compaction",
    "manual": "a manual compaction",
    "clear": "a clearing",
    "undo": "an undo",
}
_LOOKS = {Fate.LOST: "danger", Fate.UNKNOWN: "warning", Fate.SUMMARISED: "text", Fate.KEPT: "good"}
_TITLES = {
    Fate.LOST: "Lost, largest first",
    Fate.UNKNOWN: "Not known",
    Fate.SUMMARISED: "Summarised: the summary names it, and the text is gone",
    Fate.KEPT: "Kept whole",
}
_MOST_WORDS, _MOST_ITEMS = 12, 25


def sign_of(losses: Losses) -> str:
    return "▼" if losses.era.end and losses.era.end.cause is Cause.COMPACTION else "↩"


def name_of(departure: Break | None) -> str:
    return _TRIGGERS.get(departure.trigger, _NAMES[departure.cause]) if departure else ""


def money(dollars: float | None) -> str:
    return "" if dollars is None else f"${dollars:,.{2 if dollars >= 1 else 3}f}"


def totals_of(timeline: Timeline) -> str:
    misses = [point.miss for point in timeline.points if point.miss]
    extra = sum(miss.dollars or 0 for miss in misses)
    missed = f"{len(misses):,} {'miss' if len(misses) == 1 else 'misses'}"
    facts = [
        plural(len(timeline.points), "call"),
        money(timeline.chronicle.dollars or None),
        "" if timeline.hit_rate is None else f"cache {timeline.hit_rate:.0%}",
        (f"{missed} cost {money(extra)}" if extra else missed) if misses else "",
    ]
    return " · ".join(filter(None, facts))


def miss_of(point: Point) -> str:
    assert point.miss
    price = f" ({money(point.miss.dollars)} extra)" if point.miss.dollars else ""
    return f"Cache miss on {abbreviate(point.miss.tokens)} tokens{price}: {point.miss.reason}."


def fall_of(point: Point) -> str:
    return f"The input fell by {abbreviate(point.fall)}, and the file does not say why."


def about_call(point: Point, findings: Sequence[Finding]) -> Iterator[Block]:
    call = point.step.call
    when = f"{call.time.astimezone():%Y-%m-%d %H:%M:%S}" if call.time else ""
    yield Block(
        " · ".join(filter(None, (f"Call {point.step.number:,}", when, call.model))), "heading"
    )
    facts = [
        f"{'' if call.usage.input else 'about '}{point.tokens:,} in",
        f"{call.usage.output:,} out",
        "" if point.hit_rate is None else f"{point.hit_rate:.0%} from the cache",
        money(point.step.dollars),
    ]
    yield Block(" · ".join(filter(None, facts)))
    if point.miss:
        yield Block(miss_of(point), "danger")
    if point.fall:
        yield Block(fall_of(point), "warning")
    for finding in findings:
        yield Block(f"Now {mark_of(finding)}: {finding.message}", colour_of(mark_of(finding)))


def about_losses(losses: Losses) -> Iterator[Block]:
    end = losses.era.end
    when = f", at {end.time.astimezone():%H:%M}" if end and end.time else ""
    yield Block(
        f"{name_of(end).capitalize()} after call {losses.era.last:,}{when}: "
        f"{abbreviate(losses.before)} → {abbreviate(losses.after)}",
        "heading",
    )
    shares = (f"{fate} {abbreviate(tokens)}" for fate, tokens in losses.tokens.items() if tokens)
    yield Block(" · ".join(shares), "muted")
    if losses.tokens[Fate.UNKNOWN]:
        yield Block(
            "Unknown: the summary is encrypted, or memory may yet be loaded again.", "muted"
        )
    instructions = [said for said in losses.words if said.is_instruction]
    others = [said for said in losses.words if not said.is_instruction]
    yield from _words("Your instructions", instructions, len(instructions))
    yield from _words("Your other words", others, _MOST_WORDS)
    for fate in Fate:
        if pieces := [piece for piece in losses.largest if piece.fate is fate]:
            yield GAP
            yield Block(_TITLES[fate], "heading")
            yield Block("\n".join(_row(piece.tokens, piece.label) for piece in pieces))


def _words(title: str, words: Sequence[Words], most: int) -> Iterator[Block]:
    if words:
        yield GAP
        yield Block(title, "heading")
    for said in words[:most]:
        yield Block(f"{said.fate:<11}{one_line(said.text, 240)}", _LOOKS[said.fate])
    if words[most:]:
        yield Block(f"and {len(words) - most:,} more", "muted")


def about_comparison(comparison: Comparison) -> Iterator[Block]:
    first, second = comparison.first.budget, comparison.second.budget
    yield Block("Call {:,} against call {:,}".format(*comparison.numbers), "heading")
    sizes = [
        (name, first.sections[key], second.sections[key]) for key, name in SECTION_NAMES.items()
    ]
    for name, was, now in (*sizes, ("total", first.total, second.total)):
        if was != now or name == "total":
            yield Block(f"{name:<10}{was:>8,} → {now:>8,} {now - was:>+9,}")
    yield from _items("Left", comparison.left, "-")
    yield from _items("Entered", comparison.entered, "+")


def _items(title: str, items: Sequence[Sized], sign: str) -> Iterator[Block]:
    if items:
        tokens = abbreviate(sum(size for _, size in items))
        rows = (sign + _row(size, item.label) for item, size in items[:_MOST_ITEMS])
        yield GAP
        yield Block(f"{title}: {plural(len(items), 'item')}, {tokens} tokens", "heading")
        yield Block("\n".join(rows), "diff")


def _row(tokens: int, label: str) -> str:
    return f"{tokens:>7,}  {one_line(label, 60)}"
