"""A git snapshot whose branch, HEAD or status no longer holds."""

from collections.abc import Iterator

from inspector.core.facts import GitSnapshot
from inspector.core.findings.scene import Scene
from inspector.core.findings.stale import stale
from inspector.core.model import Evidence, Finding, Severity, facts_of
from inspector.core.text import plural
from inspector.core.workspace.repository import RepositoryState


def detect(scene: Scene) -> Iterator[Finding]:
    for item, was in list(facts_of(scene.context.items, GitSnapshot))[-1:]:
        now = scene.workspace.repository(was.folder)
        if now is None:
            return
        lines, before, after, problems = item.text.split("\n"), [], [], []
        if was.branch and was.branch != now.branch:
            before += _lines_with([f" {was.branch}"], lines)
            after += [line.replace(was.branch, now.branch or "(detached)") for line in before]
            problems.append((Severity.HIGH, f"the branch is no longer {was.branch}"))
        if was.head and not (now.head or "").startswith(was.head):
            before.append(f"HEAD {was.head}")
            after.append(f"HEAD {(now.head or 'none')[: len(was.head)]}")
            problems.append((Severity.MEDIUM, f"HEAD has moved from {was.head}"))
        gone, new = _status_changes(was, now)
        if gone or new:
            before += _lines_with(gone, lines)
            after += [f"changed {path}" for path in new]
            problems.append(
                (Severity.LOW, f"the status differs in {plural(len(gone + new), 'path')}")
            )
        if problems:
            problem = f"The git snapshot is out of date: {'; '.join(text for _, text in problems)}"
            fix = "Have the agent run git status; a new snapshot is taken only on compacting."
            title = "In the context (-) and now (+)"
            change = Evidence(title, "\n".join(before), "\n".join(after), item.id)
            yield stale(scene, "git", "git status", problems[0][0], [item], problem, fix, [change])


def _lines_with(names: list[str], lines: list[str]) -> list[str]:
    return [next((line for line in lines if name in line), name) for name in names]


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
