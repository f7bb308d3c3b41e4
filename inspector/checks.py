"""`report --fail-on` and `--max`: the report as a check for scripts."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from inspector.core.findings.review import Review
from inspector.core.session import Snapshot
from inspector.core.settings import Size
from inspector.core.text import plural

FAILED, NOT_RUN = 1, 2  # exit statuses
_NEED_DISK = frozenset(("stale", "cut"))
# A detector that is not here may have found any kind.
_KIND_BY_FIRST_WORD = {"stale": "stale", "contradictions": "contradiction", "cut": "cut"}


class Problem(NamedTuple):
    status: int  # 0 for a warning
    message: str


def check_size(snapshot: Snapshot, most: Size) -> Iterator[Problem]:
    limits, total = snapshot.context.limits, snapshot.budget.total
    allowed = most.within(limits.window)
    if allowed is None:
        yield Problem(NOT_RUN, "--max was not checked: the window is not known; --window sets it.")
        return
    if total > allowed:
        yield Problem(FAILED, f"--max: the context has {total:,} tokens; the limit is {allowed:,}.")
    if most.share and limits.guessed:
        yield Problem(0, f"--max used a guessed window of {limits.window:,}; --window sets it.")


def check_findings(
    snapshot: Snapshot, review: Review, kinds: Collection[str], lacks_project: bool
) -> Iterator[Problem]:
    findings = review.parts()
    for kind, count in Counter(found.kind for found in findings if found.kind in kinds).items():
        yield Problem(FAILED, f"--fail-on {kind}: {plural(count, 'finding')}.")
    for failure in (found for found in findings if found.kind == "unchecked"):
        sought = _KIND_BY_FIRST_WORD.get(failure.subject.partition(" ")[0])
        if sought is None or sought in kinds:
            yield Problem(NOT_RUN, f"--fail-on is incomplete. {failure.message}")
    # Without notes, nothing in the context has anything on disk to be compared with.
    status = NOT_RUN if lacks_project and not _NEED_DISK.isdisjoint(kinds) else 0
    if review.notes and not {*_NEED_DISK, "contradiction"}.isdisjoint(kinds):
        yield Problem(status, f"--fail-on is incomplete. {' '.join(review.notes)}")
    if skipped := snapshot.context.skipped_lines:
        yield Problem(0, f"--fail-on did not see {plural(skipped, 'line')} that could not be read.")


def status_of(problems: Collection[Problem]) -> int:
    """A limit that was hit is certain, whatever else could not be checked."""
    return min((problem.status for problem in problems if problem.status), default=0)
