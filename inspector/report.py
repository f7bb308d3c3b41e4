"""The report, as data and as text."""

import textwrap
from collections.abc import Iterator, Sequence

import click

from inspector import display
from inspector.core.model import Finding, Item, Json
from inspector.core.session import Snapshot
from inspector.core.text import one_line, plural

_BAR, _LARGEST, _WIDTH = 30, 10, 96


def as_json(snapshot: Snapshot, findings: Sequence[Finding]) -> Json:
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
        "items": list(map(_item, context.items, budget.sizes, budget.measured)),
        "findings": [
            {
                name: getattr(finding, name)
                for name in ("kind", "severity", "items", "message", "fix")
            }
            for finding in findings
        ],
        "unknowns": context.unknowns,
        "skipped_lines": context.skipped_lines,
    }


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
    }


def as_text(snapshot: Snapshot, findings: Sequence[Finding], client_name: str) -> Iterator[str]:
    context, budget = snapshot.context, snapshot.budget
    yield display.clean_line(
        f"{display.folder_name(context.folder)} · {client_name} · {display.model_name(context)}"
    )
    yield click.style(f"{budget.total:,} {display.share(snapshot)}", bold=True)
    yield " · ".join(display.outlook(snapshot))
    yield ""
    largest = max(1, *budget.sections.values())
    for section, name in display.SECTION_NAMES.items():
        size = budget.sections[section]
        red, green, blue = bytes.fromhex(display.SECTION_COLOURS[section][1:])
        bar = click.style(display.gauge(size * _BAR * 8 // largest), fg=(red, green, blue))
        yield f"  {name:<10}{size:>9,} {size / max(1, budget.total):>4.0%}  {bar}"

    yield click.style("\nLargest items", bold=True) + " (~ is an estimate)"
    ranked = sorted(
        zip(budget.sizes, budget.measured, context.items, strict=True), key=lambda row: -row[0]
    )
    for size, measured, item in ranked[:_LARGEST]:
        tokens, name = f"{'' if measured else '~'}{size:,}", display.SECTION_NAMES[item.section]
        yield f"  {item.id} {tokens:>9}  {name:<10}{display.clean_line(one_line(item.label, 60))}"

    yield click.style(f"\n{plural(len(findings), 'finding')}", bold=True)
    for finding in findings:
        ids = " ".join(finding.items[:5])
        yield f"  {click.style(finding.kind, bold=True)} ({finding.severity}) {ids}"
        yield _wrapped(f"{finding.message} {finding.fix}", "    ")

    yield click.style("\nWhat the file cannot tell", bold=True)
    yield from (_wrapped(unknown, "  ") for unknown in context.unknowns)
    if context.skipped_lines:
        yield f"  {plural(context.skipped_lines, 'line')} could not be read."


def _wrapped(text: str, indent: str) -> str:
    return textwrap.fill(
        display.clean_line(text), _WIDTH, initial_indent=indent, subsequent_indent=indent
    )
