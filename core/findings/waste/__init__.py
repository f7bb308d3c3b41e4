"""What is paid for on every call and does little for the next one."""

from collections.abc import Sequence

from inspector.core.model import Evidence, Finding, Severity


def waste(
    topic: str,
    subject: str,
    noise: Sequence[tuple[str, int]],
    total: int,
    message: str,
    fix: str,
    evidence: Sequence[Evidence] = (),
) -> Finding:
    """`noise` has the needless tokens of each item, and `total` is the size of the context."""
    tokens = sum(size for _, size in noise)
    severity = Severity.MEDIUM if tokens >= max(10_000, total // 10) else Severity.LOW
    items = tuple(item for item, _ in noise)
    return Finding(
        "waste",
        severity,
        items,
        message,
        fix,
        tuple(evidence),
        topic,
        subject,
        tokens=tokens,
        noise=tuple(noise),
    )
