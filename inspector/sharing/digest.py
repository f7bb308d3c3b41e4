"""All that an export may carry. Every text here has been masked; the layouts see nothing else."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from inspector import display, report
from inspector.core.facts import Command
from inspector.core.findings.review import Review
from inspector.core.history.losses import Fate, Losses
from inspector.core.history.timeline import Timeline
from inspector.core.model import Fidelity, Finding, Limits, Section, Severity, facts_of
from inspector.core.session import Snapshot
from inspector.core.text import abbreviate, plural
from inspector.documents import history
from inspector.sharing.masking import Masker

PRIVACY = (
    "Made by Context Inspector. It holds sizes, labels and short quotations. "
    "What looked like a secret is masked, and text that is only on disk is left out."
)

_QUOTED_KINDS = ("contradiction", "override", "buried")  # others have whole files as evidence
_QUOTATION, _LABEL = 200, 90  # characters
_MOST_FINDINGS, _MOST_DEPARTURES, _MOST_LOST = 30, 8, 3
_FROM_DISK = "Text that is only on disk is left out."


class Quotation(Struct, frozen=True):
    source: str
    text: str


class Note(Struct, frozen=True):
    """A finding."""

    kind: str
    severity: Severity
    colour: str  # of the palette
    message: str
    fix: str
    quotations: tuple[Quotation, ...]


class Large(Struct, frozen=True):
    label: str
    section: Section
    tokens: int
    figure: str


class Departure(Struct, frozen=True):
    """A compaction, a rewind or the like."""

    title: str
    lost: tuple[Quotation, ...]


class Digest(Struct, frozen=True):
    folder: str
    about: str  # the agent, the model and the time
    total: int
    share: str
    outlook: tuple[str, ...]
    limits: Limits
    sections: Mapping[Section, int]
    calls: tuple[Mapping[Section, int], ...]
    call_totals: str
    departure_calls: tuple[int, ...]  # the call before each
    departures: tuple[Departure, ...]  # the latest few
    finding_count: int
    findings: tuple[Note, ...]  # the first few
    largest: tuple[Large, ...]
    unknowns: tuple[str, ...]


def digest_of(snapshot: Snapshot, review: Review, timeline: Timeline, client_name: str) -> Digest:
    context, losses = snapshot.context, timeline.losses[-_MOST_DEPARTURES:]
    mask = Masker(
        (
            *(item.text for item in context.items),
            *(command.line for _, command in facts_of(context.items, Command)),
            *(said.text for loss in losses for said in loss.words),
        )
    )
    stored = {item.id for item in context.items if item.fidelity is not Fidelity.INFERRED}
    when = [f"{context.updated:%Y-%m-%d %H:%M %Z}"] if context.updated else []
    return Digest(
        folder=mask(display.folder_name(context.folder), _LABEL),
        about=" · ".join([client_name, mask(display.model_name(context), _LABEL), *when]),
        total=snapshot.budget.total,
        share=display.share(snapshot),
        outlook=tuple(map(mask, display.outlook(snapshot, review.signal))),
        limits=context.limits,
        sections={section: snapshot.budget.sections[section] for section in display.SECTION_NAMES},
        calls=tuple(point.sections for point in timeline.points),
        call_totals=history.totals_of(timeline),
        departure_calls=tuple(loss.era.last for loss in timeline.losses),
        departures=tuple(_departure(loss, mask) for loss in losses),
        finding_count=len(review.findings),
        findings=tuple(_note(found, stored, mask) for found in review.findings[:_MOST_FINDINGS]),
        largest=tuple(
            Large(mask(item.label, _LABEL), item.section, tokens, figure)
            for item, tokens, figure in report.largest_items(snapshot)
        ),
        unknowns=tuple(map(mask, (*report.unknowns(snapshot, review), *_cuts(review, timeline)))),
    )


def _note(finding: Finding, stored: set[str], mask: Masker) -> Note:
    sides = finding.evidence if finding.kind in _QUOTED_KINDS else ()
    message = finding.message
    if any(side.item not in stored for side in sides):  # the message quotes them too
        sources = " disagrees with ".join(side.title for side in sides)
        message = f"{sources}. {_FROM_DISK}"
    quotations = tuple(
        Quotation(mask(side.title, _LABEL), mask(side.text, _QUOTATION))
        for side in sides
        if side.item in stored
    )
    colour = display.colour_of(display.mark_of(finding))
    return Note(
        finding.kind, finding.severity, colour, mask(message), mask(finding.fix), quotations
    )


def _departure(losses: Losses, mask: Masker) -> Departure:
    lost = [said.text for said in losses.words if said.is_instruction and said.fate is Fate.LOST]
    title = (
        f"{history.name_of(losses.era.end).capitalize()} after call {losses.era.last:,}: "
        f"{abbreviate(losses.before)} → {abbreviate(losses.after)}"
    )
    return Departure(
        title + (f", {plural(len(lost), 'instruction')} lost" if lost else ""),
        tuple(Quotation("Lost", mask(text, _QUOTATION)) for text in lost[:_MOST_LOST]),
    )


def _cuts(review: Review, timeline: Timeline) -> Iterator[str]:
    if len(review.findings) > _MOST_FINDINGS:
        yield f"Only the first {_MOST_FINDINGS} findings are shown."
    if len(timeline.losses) > _MOST_DEPARTURES:
        yield f"Only the last {_MOST_DEPARTURES} compactions and rewinds are listed."
