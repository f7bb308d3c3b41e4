"""The answers of `why` and `timeline`, as data and as text."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from inspector import display
from inspector.core.clients.events import Cause
from inspector.core.model import Finding, Json
from inspector.core.tokens.ledger import spread
from inspector.documents import history
from inspector.terminal import coloured, lines_of

if TYPE_CHECKING:
    from inspector.core.history.comparison import Comparison, Sized
    from inspector.core.history.losses import Losses
    from inspector.core.history.timeline import Point, Timeline
    from inspector.core.trace.hits import Hit
    from inspector.core.trace.why import Answer

type Marked = Mapping[int, Sequence[Finding]]

_BAR, _MOST_HITS, _MOST_EVIDENCE = 36, 10, 30


def answer_as_json(answer: Answer) -> Json:
    depth = answer.depth
    return {
        "verdict": answer.verdict,
        "message": answer.sentence,
        "remedy": answer.remedy,
        "near": answer.is_near,
        "depth": depth and {**asdict(depth), "share": round(depth.share, 4)},
        "hits": [_hit(hit) for hit in answer.hits if hit.match.is_copy],
        "nearest": [_hit(hit) for hit in answer.hits if not hit.match.is_copy],
        "evidence": list(map(asdict, answer.evidence)),
    }


def _hit(hit: Hit) -> Json:
    return {
        "fate": hit.fate,
        "where": hit.where,
        "item": hit.item and hit.item.id,
        "passage": hit.match.passage,
        "exact": hit.match.is_exact,
        "likeness": round(hit.match.likeness, 2),
        "entered": hit.entered,
        "left": hit.left,
        "left_by": hit.departure and hit.departure.cause,
    }


def answer_as_text(answer: Answer) -> Iterator[str]:
    from inspector.documents import answers

    yield from lines_of(answers.about_answer(answer), _MOST_EVIDENCE)
    others = [hit for hit in answer.hits[1:] if hit.match.is_copy]
    if others:
        yield click.style(f"\nOther copies: {len(others):,}", bold=True)
    for hit in others[:_MOST_HITS]:
        life = answers.lifeline_of(hit, answer.calls)
        line = f"  {answers.title_of(hit.fate):<13}{hit.where}{'; ' * bool(life)}{life}"
        yield display.clean_line(line)


def timeline_as_json(timeline: Timeline, marked: Marked) -> Json:
    losses = [(loss.era.end and loss.era.end.cause, _losses(loss)) for loss in timeline.losses]
    return {
        "calls": [_call(point, marked.get(point.step.number, ())) for point in timeline.points],
        "compactions": [loss for cause, loss in losses if cause is Cause.COMPACTION],
        "rewinds": [loss for cause, loss in losses if cause is not Cause.COMPACTION],
        "cost": timeline.chronicle.dollars,
        "cache_hit_rate": timeline.hit_rate,
    }


def _call(point: Point, findings: Sequence[Finding]) -> Json:
    call, miss = point.step.call, point.miss
    return {
        "call": point.step.number,
        "time": _time(call.time),
        "model": call.model,
        "input_tokens": point.tokens,
        "estimated": not call.usage.input,
        "output_tokens": call.usage.output,
        "cache_read_tokens": call.usage.cache_read,
        "cache_write_tokens": call.usage.cache_write,
        "cache_hit_rate": point.hit_rate,
        "cost": point.step.dollars,
        "sections": point.sections,
        "cache_miss": miss
        and {
            "cause": miss.cause,
            "reason": miss.reason,
            "tokens": miss.tokens,
            "cost": miss.dollars,
        },
        "unexplained_fall": point.fall,
        "findings": [finding.id for finding in findings],
    }


def _losses(losses: Losses) -> Json:
    end = losses.era.end
    assert end
    return {
        "after_call": losses.era.last,
        "cause": end.cause,
        "trigger": end.trigger or None,
        "time": _time(end.time),
        "before": losses.before,
        "after": losses.after,
        "tokens": losses.tokens,
        "words": [
            {"text": said.text, "fate": said.fate, "instruction": said.is_instruction}
            for said in losses.words
        ],
        "largest": list(map(asdict, losses.largest)),
    }


def _time(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def timeline_as_text(timeline: Timeline, marked: Marked) -> Iterator[str]:
    yield click.style(history.totals_of(timeline), bold=True)
    yield " ".join(
        coloured(f"{display.SECTION_LETTERS[section]} {name}", section)
        for section, name in display.SECTION_NAMES.items()
    )
    yield click.style("\n  call  time      input cache     cost", bold=True)
    largest = max((point.tokens for point in timeline.points), default=0) or 1
    waiting = list(reversed(timeline.losses))
    for point in (*timeline.points, None):
        while waiting and (point is None or waiting[-1].era.last < point.step.number):
            yield from ("", *lines_of(history.about_losses(waiting.pop()), None, "  │ "), "")
        if point:
            yield from _row(point, largest, marked.get(point.step.number, ()))


def _row(point: Point, largest: int, findings: Sequence[Finding]) -> Iterator[str]:
    time = f"{point.step.call.time.astimezone():%H:%M}" if point.step.call.time else ""
    rate = "" if point.hit_rate is None else f"{point.hit_rate:.0%}"
    sizes = [point.sections.get(section, 0) for section in display.SECTION_NAMES]
    cells = zip(display.SECTION_NAMES, spread(_BAR * point.tokens // largest, sizes), strict=True)
    bar = "".join(coloured(display.SECTION_LETTERS[name] * n, name) for name, n in cells if n)
    tokens = f"{'' if point.step.call.usage.input else '~'}{point.tokens:,}"
    marks = " ".join(dict.fromkeys(map(display.mark_of, findings)))
    cost = history.money(point.step.dollars)
    figures = f"{point.step.number:>6,}  {time:<5}{tokens:>10}{rate:>6}{cost:>9}"
    yield f"{figures}  {bar}{f'  {history.FINDING} {marks}' if marks else ''}"
    if point.miss:
        yield click.style(
            display.clean_line(f"        {history.MISS} {history.miss_of(point)}"), "red"
        )
    if point.fall:
        yield click.style(f"        {history.FALL} {history.fall_of(point)}", "yellow")


def comparison_as_json(comparison: Comparison) -> Json:
    def items(found: Sequence[Sized]) -> list[Json]:
        return [
            {"id": item.id, "section": item.section, "label": item.label, "tokens": size}
            for item, size in found
        ]

    sides = zip(comparison.numbers, (comparison.first, comparison.second), strict=True)
    return {
        "calls": [
            {
                "call": number,
                "input_tokens": side.budget.total,
                "sections": dict(side.budget.sections),
            }
            for number, side in sides
        ],
        "left": items(comparison.left),
        "entered": items(comparison.entered),
    }


def comparison_as_text(comparison: Comparison) -> Iterator[str]:
    return lines_of(history.about_comparison(comparison))
