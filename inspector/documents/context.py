"""What the text panes say about an item or a request."""

import json
import posixpath
from collections.abc import Iterator

from inspector.core.facts import FileRead
from inspector.core.model import Fidelity, Item, Kind, Provenance, Section
from inspector.core.text import plural
from inspector.core.wire.request import Request
from inspector.display import SECTION_NAMES
from inspector.documents import GAP, Block
from inspector.documents.findings import about_finding
from inspector.view import View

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
    blocks += _about_provenance(item.provenance) if item.provenance else []
    if has_subagent:
        blocks.append(Block("Press Enter to open this subagent's own context.", "accent"))
    if view.outcome and item.id in view.removed:
        stub = item.id in view.outcome.after.size_by_id and view.outcome.plan.stubs.get(item.id)
        blocks += [
            GAP,
            Block(f"The plan {'replaces this with:' if stub else 'removes this.'}", "keyword"),
        ]
        blocks += [Block(stub, "log")] if stub else []
    findings = view.findings_by_item.get(item.id, [])
    for finding in findings:
        blocks += [GAP, *about_finding(finding, item.id)]
    has_other_text = findings or (item.provenance and item.provenance.shadows)
    is_apart = has_other_text or item.id in view.removed
    blocks += [GAP, Block("What the model gets now", "heading")] if is_apart else [GAP]
    return [*blocks, _body(item)]


def _about_provenance(provenance: Provenance) -> Iterator[Block]:
    if provenance.source:
        yield Block(f"From {provenance.source}", "muted")
    yield Block(f"Cache key {provenance.key}, {provenance.built}", "muted")
    for shadow in provenance.shadows:
        source = f", from {shadow.source}" if shadow.source else ""
        yield GAP
        yield Block(f"Shadowed, and not sent: the {shadow.name}{source}", "warning")
        yield Block(shadow.text, "muted")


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
        GAP,
        Block(f"{budget.opening_gap:>9,}  in the first request"),
        Block(f"{later:>9,}  added since, beyond what the items explain"),
        GAP,
        *(Block(unknown, "muted") for unknown in view.snapshot.context.unknowns),
    ]


def readable(request: Request) -> Iterator[Block]:
    for passage in request.passages():
        yield Block(f"{passage.role} · {passage.title}", "heading")
        yield Block(passage.text, "fields" if passage.title.startswith("calls ") else "prose")
        yield GAP


def raw(request: Request) -> Iterator[Block]:
    yield Block(json.dumps(request.body, ensure_ascii=False, indent=2), "code", "json")
    yield GAP


def caveats(request: Request) -> Iterator[Block]:
    yield Block("What the file can and cannot tell", "warning")
    yield from (Block(f"• {note}", "muted") for note in request.notes)
