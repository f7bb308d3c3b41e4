"""One verdict from all the copies of a text."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from inspector.core import language
from inspector.core.history.chronicle import Chronicle
from inspector.core.model import Context, Evidence, Finding, Kind
from inspector.core.session import Session, Snapshot
from inspector.core.text import abbreviate, one_line
from inspector.core.tokens.budget import Depth
from inspector.core.trace import authorship, elsewhere, on_disk
from inspector.core.trace.hits import NEAREST_SHOWN, Hit, Verdict
from inspector.core.trace.lifelines import Lifelines
from inspector.core.trace.matching import Matcher

if TYPE_CHECKING:
    from inspector.core.findings.review import Review

_CLOSE = 0.1
_AUTHORITY = (Kind.PROMPT, Kind.MEMORY, Kind.SYSTEM, Kind.SUMMARY)
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Answer(Struct, frozen=True):
    verdict: Verdict
    sentence: str
    remedy: str
    hits: tuple[Hit, ...]  # the one that decided comes first; for `not_found`, the nearest
    evidence: tuple[Evidence, ...] = ()
    depth: Depth | None = None
    calls: int = 0  # in the session

    @property
    def is_near(self) -> bool:
        return self.verdict is not Verdict.NOT_FOUND and not self.hits[0].match.is_exact


def why(
    text: str,
    session: Session,
    chronicle: Chronicle,
    context: Context,
    examine: Callable[[], tuple[Snapshot, Review]],
    is_past: bool = False,
    progress: Callable[[float], object] = lambda _: None,
) -> Answer:
    """For a past call, the disk is not consulted. `progress` may raise, to give up.

    `examine` sizes and reviews the context, which only a text that is in it needs.
    """
    matcher = Matcher(text)
    found = Lifelines(session, matcher).follow(chronicle, context, progress)
    found += elsewhere.in_queue(chronicle, matcher, list(found))
    found += elsewhere.in_shadows(context, matcher)
    if not is_past:
        began = chronicle.steps[0].call.time if chronicle.steps else context.updated
        found += on_disk.in_memory_files(session, context, matcher, began)
    if not any(hit.fate is Verdict.PRESENT and hit.match.is_exact for hit in found):
        found += elsewhere.in_subagents(
            session, chronicle, matcher, context.updated if is_past else None
        )
    if not any(hit.match.is_exact for hit in found) and not is_past:
        found += on_disk.past_partial_reads(context, session.new_workspace(), matcher)
    if not any(hit.match.is_copy for hit in found) and not is_past:
        found += elsewhere.in_unsent_records(chronicle, matcher)

    copies = _copies(found)
    present = [hit for hit in reversed(copies) if hit.fate is Verdict.PRESENT]
    if present:
        invented = authorship.invented(copies[::-1], matcher, session, chronicle, context)
        snapshot, review = examine()
        answer = _of_present(present, snapshot, review.parts(), matcher, invented)
    elif copies:
        answer = _of_absent(max(reversed(copies), key=_recency))
    else:
        nearest = sorted(found, key=lambda hit: -hit.match.likeness)[:NEAREST_SHOWN]
        sentence = "Nothing in the session or the project's memory files matches."
        answer = Answer(Verdict.NOT_FOUND, sentence, "Try fewer or other words.", tuple(nearest))
    others = [hit for hit in reversed(copies) if hit is not answer.hits[0]]
    return replace(answer, hits=(*answer.hits, *others), calls=len(chronicle.steps))


def _copies(found: list[Hit]) -> list[Hit]:
    """The best matches there are. A summary's words for the text always count."""
    copies = [hit for hit in found if hit.match.is_copy]
    has_exact = any(hit.match.is_exact for hit in copies)
    best = max((hit.match.likeness for hit in copies), default=0)
    return [
        hit
        for hit in copies
        if (hit.match.is_exact if has_exact else hit.match.likeness >= best - _CLOSE)
        or (hit.item and hit.item.kind is Kind.SUMMARY)
    ]


def _recency(hit: Hit) -> tuple[bool, datetime, int, bool]:
    """A memory file that is cut is cut again with every request."""
    is_cut_now = hit.fate is Verdict.CUT and hit.item is None
    return is_cut_now, hit.time or _LONG_AGO, hit.left or 0, _has_authority(hit)


def _has_authority(hit: Hit) -> bool:
    return hit.item is not None and hit.item.kind in _AUTHORITY


def _of_absent(hit: Hit) -> Answer:
    title = "The summary" if hit.fate is Verdict.COMPACTED else "Sent in its place"
    evidence = (Evidence(title, hit.successor),) if hit.successor else ()
    return Answer(hit.fate, hit.account, hit.remedy, (hit,), evidence)


def _of_present(
    hits: list[Hit],
    snapshot: Snapshot,
    findings: Sequence[Finding],
    matcher: Matcher,
    invented: Hit | None,
) -> Answer:
    """`hits` are newest first."""
    about = [
        (hit, finding, side)
        for finding in findings
        for hit in hits
        if hit.item and hit.item.id in finding.items
        for side in [_side_with(hit, finding)]
        if side
    ]

    def answer(
        verdict: Verdict, hit: Hit, rest: str, remedy: str, evidence: Sequence[Evidence] = ()
    ) -> Answer:
        sentence = f"It is in the context, in {hit.where}{rest}"
        return Answer(verdict, sentence, remedy, (hit,), tuple(evidence), _depth(hit, snapshot))

    if invented:
        rest = " that says you asked for it, but none of your prompts does."
        return answer(Verdict.DISTORTED, invented, rest, "Tell the agent that you did not.")
    for hit, finding, side in about:
        if finding.kind == "stale" and not (side.now and matcher.exact(side.now)):
            rest = f", but it is no longer true: {finding.message}"
            return answer(
                Verdict.STALE,
                hit,
                rest,
                finding.fix,
                [side] if side.now is not None else finding.evidence,
            )
    conflicts = [(hit, finding) for hit, finding, _ in about if finding.kind == "contradiction"]
    for hit, finding in conflicts:
        if finding.topic != "rule_vs_action":
            rest = f", and so is its opposite: {finding.message}"
            return answer(Verdict.CONTRADICTED, hit, rest, finding.fix, finding.evidence)
    for hit, finding in conflicts:
        remedy = "Restate it. A hook or a permission rule can enforce it; words cannot."
        rest = f". The model had it and broke it: {finding.message}"
        return answer(Verdict.PRESENT, hit, rest, remedy, finding.evidence[1:])
    hit = max(hits, key=lambda hit: (_has_authority(hit), hit.match.is_exact))
    depth = _depth(hit, snapshot)
    rest = f", {depth.share:.0%} of the way in, with {abbreviate(depth.since)} tokens after it."
    if depth.is_buried:
        rest += " The middle of a long context gets the least attention."
    remedy = "If the model overlooks it, restate it in your next prompt, or enforce it with a hook."
    return answer(Verdict.PRESENT, hit, rest, remedy)


def _side_with(hit: Hit, finding: Finding) -> Evidence | None:
    """The part of a finding that is about this very passage of the item."""
    assert hit.item
    sides = [side for side in finding.evidence if side.item == hit.item.id]
    if finding.kind == "stale" and not sides:  # then all of the item is stale
        return Evidence("", hit.match.copy)
    copy = Matcher(one_line(hit.match.copy, 1_000))
    return next((side for side in sides if _overlap(copy, side.text)), None)


def _overlap(copy: Matcher, quoted: str) -> bool:
    part = language.squeezed(quoted).strip(".。")
    return bool(copy.exact(quoted) or (part and part in language.squeezed(copy.query)))


def _depth(hit: Hit, snapshot: Snapshot) -> Depth:
    assert hit.item
    place = next(at for at, item in enumerate(snapshot.context.items) if item.id == hit.item.id)
    return Depth.of(snapshot.budget, place, min(1, hit.match.start / max(1, len(hit.item.text))))
