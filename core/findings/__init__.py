"""What is wrong with a context. Each detector is a module with one function."""

from collections.abc import Callable, Iterable

from inspector.core.findings import contradictions, stale_files, stale_git, stale_tests
from inspector.core.model import Context, Finding, Severity
from inspector.core.workspace.files import Workspace

Detector = Callable[[Context, Workspace], Iterable[Finding]]

DETECTORS: dict[str, Detector] = {
    "contradictions": contradictions.detect,
    "stale files": stale_files.detect,
    "stale git status": stale_git.detect,
    "stale test results": stale_tests.detect,
}


def find(context: Context, workspace: Workspace) -> list[Finding]:
    """Most severe first. A detector that fails is reported, and the others still run."""
    findings = list(context.damage)
    for name, detect in DETECTORS.items():
        try:
            findings += detect(context, workspace)
        except Exception as error:  # its text could quote the session, so only its type is shown
            message = f"The check for {name} failed ({type(error).__name__})."
            findings.append(Finding("unchecked", Severity.LOW, (), message, "Please report this."))
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
