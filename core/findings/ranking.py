"""A short list, with what matters most at its top."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from inspector.core.model import Finding, Severity
from inspector.core.text import abbreviate, listed

_KINDS = ("damage", "contradiction", "override", "cut", "stale", "fall", "buried", "waste")
_MOST_APART = {Severity.HIGH: 3, Severity.MEDIUM: 2, Severity.LOW: 1}
# Each completes a number.
_GROUPS = {
    "changed": "files have changed since they were read",
    "edited": "files were edited by the agent after it read them",
    "reread": "files have an outdated copy beside a newer one",
    "search": "searches and listings no longer hold",
    "pointer": "reads were answered “unchanged”, and the copies that they point to are gone",
    "oversized": "results are oversized",
    "repeated": "texts are in the context more than once",
    "unused_tools": "sets of tools were never called",
    "unused_document": "documents were never referred to",
    "buried": "instructions lie in the middle of the window",
    "override": "texts try to override the system prompt",
    "fall": "times the input shrank, with nothing in the file to say why",
    "unanswered": "replies have a tool call that got no result",
    "orphans": "turns have a tool result with no call",
}


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    def rank(finding: Finding) -> tuple[int, int, float, int]:
        kind = _KINDS.index(finding.kind) if finding.kind in _KINDS else len(_KINDS)
        severity = list(Severity).index(finding.severity)
        return severity, kind, -(finding.confidence or 1), -finding.tokens

    return tuple(sorted(findings, key=rank))


def grouped(findings: Iterable[Finding]) -> Iterator[Finding]:
    alike: defaultdict[tuple[str, Severity], list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[finding.topic, finding.severity].append(finding)
    for (topic, severity), found in alike.items():
        if topic in _GROUPS and len(found) > _MOST_APART[severity]:
            yield _group(ranked(found))
        else:
            yield from found


def _group(parts: tuple[Finding, ...]) -> Finding:
    first, tokens = parts[0], sum(part.tokens for part in parts)
    message = f"{len(parts):,} {_GROUPS[first.topic]}"
    message += f", at {abbreviate(tokens)} tokens" if first.kind == "waste" else ""
    if subjects := [part.subject for part in parts if part.subject]:
        message += f": {listed(subjects)}"
    items = tuple(dict.fromkeys(item for part in parts for item in part.items))
    return Finding(
        first.kind,
        first.severity,
        items,
        f"{message}.",
        first.fix,
        topic=first.topic,
        tokens=tokens,
        parts=parts,
    )
