"""Snapshots that were true when they were taken. Content decides, never a file's time."""

from collections.abc import Sequence
from datetime import timedelta

from inspector.core.findings.scene import Scene
from inspector.core.model import Evidence, Finding, Item, Severity
from inspector.core.text import duration

_MOMENT = timedelta(seconds=5)


def stale(
    scene: Scene,
    topic: str,
    subject: str,
    severity: Severity,
    items: Sequence[Item],
    problem: str,
    fix: str,
    evidence: Sequence[Evidence] = (),
    is_noise: bool = True,
) -> Finding:
    """`items` are oldest first. One that is mostly still true is no noise."""
    taken, now = items[-1].time, scene.context.updated
    if taken and now and now - taken > _MOMENT:
        problem += f"; the context's copy is {duration(now - taken)} old"
    sizes = tuple((item.id, scene.snapshot.size_by_id[item.id]) for item in items)
    return Finding(
        "stale",
        severity,
        tuple(item.id for item in items),
        f"{problem}.",
        fix,
        tuple(evidence),
        topic,
        subject,
        tokens=sum(size for _, size in sizes),
        noise=sizes if is_noise else (),
    )
