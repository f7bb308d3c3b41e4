"""What is said about where a text went."""

from collections.abc import Iterator

from inspector.core.text import abbreviate, one_line
from inspector.core.tokens.budget import Depth
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.why import Answer
from inspector.documents import GAP, Block
from inspector.documents.findings import about_evidence
from inspector.documents.history import name_of

_TRACK = 44  # cells
_LOOKS = {
    Verdict.PRESENT: "good",
    Verdict.STALE: "warning",
    Verdict.UNKNOWN: "warning",
    Verdict.NOT_FOUND: "muted",
}


def look_of(verdict: Verdict) -> str:
    return _LOOKS.get(verdict, "danger")


def title_of(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def about_answer(answer: Answer) -> Iterator[Block]:
    yield Block(
        f"{title_of(answer.verdict).capitalize()}. {answer.sentence}", look_of(answer.verdict)
    )
    if answer.verdict is Verdict.NOT_FOUND:
        for hit in answer.hits:
            yield from _quote(hit, f"Nearest, in {hit.where}")
    else:
        hit = answer.hits[0]
        if answer.is_near:
            yield Block("This is a near match: the words differ from yours.", "warning")
        yield from _quote(hit, f"In {hit.where}")
        yield from _lifeline(hit, answer.calls)
        yield from _depth(answer.depth) if answer.depth else ()
    yield GAP
    yield Block(f"Remedy: {answer.remedy}", "good")
    for evidence in answer.evidence:
        yield from about_evidence(evidence)


def lifeline_of(hit: Hit, calls: int) -> str:
    if hit.entered is None:
        return ""
    if hit.entered > calls and hit.left is None:
        return "enters with the next call"
    if hit.entered == hit.left:
        return f"left before any call, by {name_of(hit.departure)}"
    if hit.left is None:
        return f"entered at call {hit.entered:,}, and is still there"
    when = f"at call {hit.left:,}" if hit.left <= calls else f"after call {calls:,}"
    return f"entered at call {hit.entered:,}, left {when}, by {name_of(hit.departure)}"


def _quote(hit: Hit, title: str) -> Iterator[Block]:
    yield GAP
    yield Block(title, "heading")
    passage, copy = (one_line(text, 600) for text in (hit.match.passage, hit.match.copy))
    yield Block(passage, "quote", emphasis=copy if hit.match.is_exact else "")


def _lifeline(hit: Hit, calls: int) -> Iterator[Block]:
    if hit.entered is None:
        return
    first, last = (
        (number - 1) * (_TRACK - 1) // max(1, calls)
        for number in (hit.entered, hit.left or calls + 1)
    )
    first = min(first, _TRACK - 2)
    life = "●" + "━" * max(0, last - first - 1) + ("✕" if hit.left else "▶")
    yield GAP
    yield Block(f"call 1 {('·' * first + life).ljust(_TRACK, '·')} next", "accent")
    yield Block(f"It {lifeline_of(hit, calls)}.", "muted")


def _depth(depth: Depth) -> Iterator[Block]:
    place = round(depth.share * (_TRACK - 1))
    yield GAP
    yield Block(f" start {('─' * place + '◆').ljust(_TRACK, '─')} end", "accent")
    yield Block(
        f"{abbreviate(depth.before)} tokens come before it, and {abbreviate(depth.since)} after.",
        "muted",
    )
