"""What is said about a finding."""

import difflib
from collections.abc import Iterator

from inspector.core.model import Evidence, Finding
from inspector.display import colour_of, mark_of
from inspector.documents import GAP, Block

_LONGEST_DIFF = 5_000  # lines; matching more could stall the screen
_MOST_PARTS = 200


def about_finding(finding: Finding, item: str | None = None) -> Iterator[Block]:
    """Of several stale copies it shows the newest, or that of `item`."""
    mark = mark_of(finding)
    yield Block(f"{mark.capitalize()}: {finding.message}", colour_of(mark))
    if finding.confidence:
        yield Block(f"Confidence {finding.confidence:.0%}. If it is wrong, dismiss it.", "muted")
    shown = finding.evidence
    if finding.kind == "stale":
        shown = (tuple(side for side in shown if side.item == item) or shown)[:1]
    for evidence in shown:
        yield from about_evidence(evidence)
    if finding.parts:
        yield GAP
        yield Block("\n".join(f"• {part.message}" for part in finding.parts[:_MOST_PARTS]))
    yield GAP
    yield Block(f"Fix: {finding.fix}", "good")


def about_evidence(evidence: Evidence) -> Iterator[Block]:
    yield GAP
    yield Block(evidence.title, "heading")
    yield Block(evidence.text) if evidence.now is None else Block(_diff(evidence), "diff")


def _diff(evidence: Evidence) -> str:
    was, now = (text.split("\n") if text else [] for text in (evidence.text, evidence.now))
    changes = difflib.unified_diff(was[:_LONGEST_DIFF], now[:_LONGEST_DIFF], lineterm="", n=2)
    lines = list(changes)[2:]
    if max(len(was), len(now)) > _LONGEST_DIFF:
        lines.append(f"@@ only the first {_LONGEST_DIFF:,} lines are compared @@")
    # Line numbers would count from the start of the read, not of the file.
    return "\n".join("⋯" if line.startswith("@@ -") else line for line in lines).removeprefix("⋯\n")
