"""A git snapshot whose branch, HEAD or status no longer holds."""

from collections.abc import Iterator

from inspector.core.facts import GitSnapshot
from inspector.core.model import Context, Evidence, Finding, Severity, facts_of
from inspector.core.text import plural
from inspector.core.workspace.files import Workspace
from inspector.core.workspace.repository import RepositoryState


def detect(context: Context, workspace: Workspace) -> Iterator[Finding]:
    for item, was in list(facts_of(context.items, GitSnapshot))[-1:]:
        now = workspace.repository(was.folder)
        if now is None:
            return
        before, after, problems = [], [], []
        if was.branch and was.branch != now.branch:
            before.append(f"branch {was.branch}")
            after.append(f"branch {now.branch}" if now.branch else "detached HEAD")
            problems.append((Severity.HIGH, f"the branch is no longer {was.branch}"))
        if was.head and not (now.head or "").startswith(was.head):
            before.append(f"HEAD {was.head}")
            after.append(f"HEAD {(now.head or 'none')[: len(was.head)]}")
            problems.append((Severity.MEDIUM, f"HEAD has moved from {was.head}"))
        gone, new = _status_changes(was, now)
        if gone or new:
            before += [f"changed {path}" for path in gone]
            after += [f"changed {path}" for path in new]
            problems.append(
                (Severity.LOW, f"the status differs in {plural(len(gone + new), 'path')}")
            )
        if problems:
            yield Finding(
                "stale",
                problems[0][0],
                (item.id,),
                f"The git snapshot is out of date: {'; '.join(text for _, text in problems)}.",
                "Have the agent run git status; a new snapshot is taken only on compacting.",
                (Evidence("In the context (-) and now (+)", "\n".join(before), "\n".join(after)),),
            )


def _status_changes(was: GitSnapshot, now: RepositoryState) -> tuple[list[str], list[str]]:
    if was.changed is None:
        return [], []

    def listed(path: str, others: frozenset[str]) -> bool:
        """An untracked folder stands for all that is in it."""
        return path in others or any(
            (other.endswith("/") and path.startswith(other))
            or (path.endswith("/") and other.startswith(path))
            for other in others
        )

    gone = [path for path in was.changed if not listed(path, now.changed | now.uncertain)]
    if not was.complete:  # its last path may be cut short, and any other may have been left out
        return sorted(gone) if len(gone) > 1 else [], []
    return sorted(gone), sorted(path for path in now.changed if not listed(path, was.changed))
