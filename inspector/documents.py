"""What the text panes say about an item, a finding or a request."""

import difflib
import json
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

from inspector.core.facts import FileRead
from inspector.core.model import Evidence, Fidelity, Finding, Item, Kind, Section
from inspector.core.text import plural
from inspector.core.wire.request import Request
from inspector.display import SECTION_NAMES
from inspector.view import View, mark_of


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    look: str = "text"  # a colour of the palette, "heading", "diff", "log" or "code"
    language: str = ""


_GAP = Block("")
_LONGEST_DIFF = 5_000  # lines; matching more could stall the screen
_FIDELITY_NOTES = {
    Fidelity.PARTIAL: "The client adds wording to this that it does not store.",
    Fidelity.OPAQUE: "The file does not hold this as text; its size comes from the usage figures.",
    Fidelity.INFERRED: "Inferred: read from disk now. The model may have seen another text.",
}


def about_item(
    view: View, item: Item, tokens: int, measured: bool, has_subagent: bool
) -> list[Block]:
    facts = [
        SECTION_NAMES[item.section],
        f"{plural(tokens, 'token')}, {'measured' if measured else 'estimated'}",
    ]
    facts += [f"{item.time.astimezone():%H:%M:%S}"] if item.time else []
    blocks = [Block(" · ".join(facts), "muted")]
    if note := _FIDELITY_NOTES.get(item.fidelity):
        blocks.append(Block(note, "muted"))
    if item.deferred:
        blocks.append(
            Block("Deferred: in the request, but free until the model loads it.", "muted")
        )
    if has_subagent:
        blocks.append(Block("Press Enter to open this subagent's own context.", "accent"))
    if view.outcome and item.id in view.removed:
        stub = view.outcome.plan.stubs.get(item.id)
        blocks += [
            _GAP,
            Block(
                f"The plan replaces this with: {stub}" if stub else "The plan removes this.",
                "keyword",
            ),
        ]
    findings = view.findings_by_item.get(item.id, [])
    for finding in findings:
        blocks += [_GAP, *about_finding(finding)]
    blocks += [_GAP, Block("What the model gets", "heading")] if findings else [_GAP]
    return [*blocks, _body(item)]


def _body(item: Item) -> Block:
    if read := next((fact for fact in item.facts if isinstance(fact, FileRead)), None):
        return Block(item.text, "code", posixpath.splitext(read.path)[1].lstrip("."))
    if item.kind is Kind.RESULT:
        return Block(item.text, "log")
    return Block(item.text, "fields" if item.kind is Kind.CALL else "prose")


def about_unlogged(view: View) -> list[Block]:
    budget = view.snapshot.budget
    later = budget.sections[Section.UNLOGGED] - budget.opening_gap
    return [
        Block("Tokens that the provider counted and the file does not show."),
        _GAP,
        Block(f"{budget.opening_gap:>9,}  in the first request"),
        Block(f"{later:>9,}  added since, beyond what the items explain"),
        _GAP,
        *(Block(unknown, "muted") for unknown in view.snapshot.context.unknowns),
    ]


def about_finding(finding: Finding) -> Iterator[Block]:
    look = "warning" if finding.kind == "stale" else "danger"
    yield Block(f"{mark_of(finding).capitalize()}: {finding.message}", look)
    for evidence in finding.evidence:
        yield _GAP
        yield Block(evidence.title, "heading")
        yield Block(evidence.text) if evidence.now is None else Block(_diff(evidence), "diff")
    yield _GAP
    yield Block(f"Fix: {finding.fix}", "good")


def _diff(evidence: Evidence) -> str:
    was, now = (text.split("\n") if text else [] for text in (evidence.text, evidence.now))
    lines = list(difflib.unified_diff(was[:_LONGEST_DIFF], now[:_LONGEST_DIFF], lineterm="", n=2))[
        2:
    ]
    if max(len(was), len(now)) > _LONGEST_DIFF:
        lines.append(f"@@ only the first {_LONGEST_DIFF:,} lines are compared @@")
    # Line numbers would count from the start of the read, not of the file.
    return "\n".join("⋯" if line.startswith("@@ -") else line for line in lines).removeprefix("⋯\n")


def readable(request: Request) -> Iterator[Block]:
    for passage in request.passages():
        yield Block(f"{passage.role} · {passage.title}", "heading")
        yield Block(passage.text, "fields" if passage.title.startswith("calls ") else "prose")
        yield _GAP


def raw(request: Request) -> Iterator[Block]:
    yield Block(json.dumps(request.body, ensure_ascii=False, indent=2), "code", "json")
    yield _GAP


def caveats(request: Request) -> Iterator[Block]:
    yield Block("What the file can and cannot tell", "warning")
    yield from (Block(f"• {note}", "muted") for note in request.notes)
