"""Runs the detectors, each only when what it looks at has changed."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from inspector.core.errors import InspectorError
from inspector.core.facts import FileRead, GitSnapshot, Listing, Search
from inspector.core.findings import contradictions, silent_cuts
from inspector.core.findings.judgement import Judgement
from inspector.core.findings.ranking import grouped, ranked
from inspector.core.findings.scene import Memo, Scene
from inspector.core.findings.stale import files, git, searches, superseded, tests
from inspector.core.findings.waste import attention, repeats, size, unused
from inspector.core.model import Finding, Severity, facts_of
from inspector.core.session import Snapshot
from inspector.core.settings import Settings
from inspector.core.store import dismissed_in
from inspector.core.workspace.files import Workspace

type Detector = Callable[[Scene], Iterable[Finding]]

NO_GIT = "The git snapshot was not checked: git could not be asked."

_CONTRADICTIONS = "contradictions"
DISK_DETECTORS: dict[str, Detector] = {
    _CONTRADICTIONS: lambda scene: contradictions.detect(scene.context, scene.workspace),
    "stale files": files.detect,
    "stale searches": searches.detect,
    "stale git status": git.detect,
    "cut memory": silent_cuts.cut_memory,
}
SESSION_DETECTORS: dict[str, Detector] = {
    "stale test results": tests.detect,
    "old dates": superseded.dates,
    "old plans": superseded.plans,
    "pointers to nothing": superseded.pointers,
    "falls in input": silent_cuts.falls,
    "oversized results": size.oversized,
    "long sessions": size.never_compacted,
    "section budgets": size.over_budget,
    "repeats": repeats.detect,
    "unused tools": unused.tools,
    "unused documents": unused.documents,
    "buried instructions": attention.buried,
    "overrides": attention.overrides,
}


class Review(Struct, frozen=True):
    findings: tuple[Finding, ...] = ()  # ranked and grouped
    dismissed: tuple[Finding, ...] = ()
    signal: float | None = None  # the share of the context that no finding calls noise
    notes: tuple[str, ...] = ()  # what was not checked

    def parts(self) -> list[Finding]:
        """The findings that are shown, with each group taken apart."""
        return [part for finding in self.findings for part in finding.parts or (finding,)]


class Reviewer:
    def __init__(self, settings: Settings, judgement: Judgement | None = None) -> None:
        self._settings = settings
        self._detectors = {**DISK_DETECTORS, **SESSION_DETECTORS}
        if judgement:
            self._detectors[_CONTRADICTIONS] = judgement.detect
        self._found: dict[str, list[Finding]] = {}
        self._snapshot: Snapshot | None = None
        self._memo: Memo = {}

    def review(self, snapshot: Snapshot, workspace: Workspace | None) -> Review:
        """A past call has no workspace."""
        is_new = snapshot is not self._snapshot
        memo = {} if is_new else self._memo
        scene = Scene(snapshot, workspace or Workspace(""), self._settings, self._memo, memo)
        for name, detect in self._detectors.items():
            if is_new or name in DISK_DETECTORS:
                self._found[name] = _safely(name, detect, scene)
        self._snapshot, self._memo = snapshot, memo
        found = [*snapshot.context.damage, *(f for each in self._found.values() for f in each)]
        notes = _not_checked(snapshot, workspace)
        try:
            hidden = dismissed_in(snapshot.context.folder)
        except InspectorError as error:
            hidden, notes = frozenset(), (*notes, f"Dismissed findings are shown. {error}")
        shown = [finding for finding in found if finding.id not in hidden]
        dismissed = ranked(finding for finding in found if finding.id in hidden)
        return Review(ranked(grouped(shown)), dismissed, _signal(snapshot, shown), notes)


def _safely(name: str, detect: Detector, scene: Scene) -> list[Finding]:
    try:
        return list(detect(scene))
    except Exception as error:  # its text could quote the session, so only its type is shown
        message = f"The check for {name} failed ({type(error).__name__})."
        return [
            Finding("unchecked", Severity.LOW, (), message, "Please report this.", subject=name)
        ]


def _signal(snapshot: Snapshot, findings: list[Finding]) -> float | None:
    noise: dict[str, int] = {}
    for item, tokens in (pair for finding in findings for pair in finding.noise):
        noise[item] = max(tokens, noise.get(item, 0))
    total = snapshot.budget.total
    return 1 - sum(noise.values()) / total if total else None


def _not_checked(snapshot: Snapshot, workspace: Workspace | None) -> tuple[str, ...]:
    if workspace is None:
        return ("A past call is judged by the session alone, never by today's disk.",)
    for _, was in list(facts_of(snapshot.context.items, GitSnapshot))[-1:]:
        if workspace.has_repository(was.folder) and workspace.repository(was.folder) is None:
            return (NO_GIT,)
    facts = (fact for item in snapshot.context.items for fact in item.facts)
    if workspace.project or not any(
        isinstance(fact, FileRead | Listing | Search | GitSnapshot) for fact in facts
    ):
        return ()
    return (
        "The project's folder is not here, so nothing was checked against disk; "
        "--project says where it is.",
    )
