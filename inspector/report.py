"""The report, as data and as text."""

from collections.abc import Iterator

import click
from msgspec import to_builtins

from inspector import display
from inspector.core.findings.review import Review
from inspector.core.model import Finding, Item, Json
from inspector.core.session import Snapshot
from inspector.core.text import one_line, plural
from inspector.terminal import coloured, wrapped

_BAR, _LARGEST = 30, 10


def as_json(snapshot: Snapshot, review: Review, parent: str | None) -> Json:
    context, budget = snapshot.context, snapshot.budget
    return {
        "client": context.client,
        "model": context.model,
        "total": budget.total,
        "estimated": budget.estimated,
        "window": context.limits.window,
        "window_evidence": context.limits.evidence,
        "compacts_at": context.limits.compacts_at,
        "sections": dict(budget.sections),
        "items": list(map(_item, context.items, budget.sizes, budget.measured, strict=True)),
        "findings": list(map(_finding, review.findings)),
        "dismissed": list(map(_finding, review.dismissed)),
        "signal": review.signal and round(review.signal, 4),
        "forked_from": parent,
        "unknowns": (*context.unknowns, *review.notes),
        "skipped_lines": context.skipped_lines,
    }


def _finding(finding: Finding) -> Json:
    names = ("id", "kind", "topic", "severity", "items", "message", "fix", "tokens", "confidence")
    found = {name: getattr(finding, name) for name in names}
    if finding.kind == "contradiction":
        found["sides"] = [{"item": side.item, "text": side.text} for side in finding.evidence]
    return found | {"parts": list(map(_finding, finding.parts))} if finding.parts else found


def _item(item: Item, tokens: int, measured: bool) -> Json:
    return {
        "id": item.id,
        "section": item.section,
        "kind": item.kind,
        "tokens": tokens,
        "measured": measured,
        "fidelity": item.fidelity,
        "label": item.label,
        **({"call_id": item.call_id} if item.call_id else {}),
        **({"provenance": to_builtins(item.provenance)} if item.provenance else {}),
    }


def as_text(snapshot: Snapshot, review: Review, client_name: str) -> Iterator[str]:
    context, budget = snapshot.context, snapshot.budget
    yield display.clean_line(
        f"{display.folder_name(context.folder)} · {client_name} · {display.model_name(context)}"
    )
    yield click.style(f"{budget.total:,} {display.share(snapshot)}", bold=True)
    yield " · ".join(display.outlook(snapshot, review.signal))
    yield ""
    largest = max(1, *budget.sections.values())
    for section, name in display.SECTION_NAMES.items():
        size = budget.sections[section]
        bar = coloured(display.gauge(size * _BAR * 8 // largest), section)
        yield f"  {name:<10}{size:>9,} {size / max(1, budget.total):>4.0%}  {bar}"

    yield click.style("\nLargest items", bold=True) + " (~ is an estimate)"
    for item, _, figure in largest_items(snapshot):
        name = display.SECTION_NAMES[item.section]
        yield f"  {item.id} {figure:>9}  {name:<10}{display.clean_line(one_line(item.label, 60))}"

    hidden = f" ({len(review.dismissed):,} dismissed)" if review.dismissed else ""
    yield click.style(f"\n{plural(len(review.findings), 'finding')}", bold=True) + hidden
    for finding in review.findings:
        sure = f", {finding.confidence:.0%} sure" if finding.confidence else ""
        ids = " ".join(finding.items[:5])
        name = click.style(finding.kind, bold=True)
        yield f"  {finding.id} {name} ({finding.severity}{sure}){' in ' * bool(ids)}{ids}"
        yield from wrapped(f"{finding.message} {finding.fix}", "    ")

    yield click.style("\nWhat the file cannot tell", bold=True)
    yield from (row for said in unknowns(snapshot, review) for row in wrapped(said, "  "))


def largest_items(snapshot: Snapshot) -> Iterator[tuple[Item, int, str]]:
    """Each with its tokens, as a number and as they are shown."""
    budget = snapshot.budget
    rows = zip(budget.sizes, budget.measured, snapshot.context.items, strict=True)
    for size, measured, item in sorted(rows, key=lambda row: -row[0])[:_LARGEST]:
        yield item, size, f"{'' if measured else '~'}{size:,}"


def unknowns(snapshot: Snapshot, review: Review) -> Iterator[str]:
    yield from (*snapshot.context.unknowns, *review.notes)
    if skipped := snapshot.context.skipped_lines:
        yield f"{plural(skipped, 'line')} could not be read: not JSON, too large or too deep."
