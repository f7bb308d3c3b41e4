"""A ruling on contradictions by the user's own model. It stands while the session grows."""

import threading
from collections.abc import Iterator

from inspector.core.findings import contradictions
from inspector.core.findings.scene import Scene
from inspector.core.model import Context, Finding
from inspector.core.workspace.files import Workspace

_TIMEOUT = 180  # seconds


class Judgement:
    def __init__(self, command: str) -> None:
        self._command = command
        self._ruling: tuple[frozenset[str], list[Finding]] = frozenset(), []

    def rule(
        self, context: Context, workspace: Workspace, cancelled: threading.Event | None = None
    ) -> int:
        """Runs the command. Returns how many contradictions it confirmed."""
        from inspector.core.findings.contradictions.judge import judged
        from inspector.core.model_command import run_model

        heard = frozenset(finding.id for finding in contradictions.detect(context, workspace))
        confirmed = judged(
            context, workspace, lambda prompt: run_model(self._command, prompt, _TIMEOUT, cancelled)
        )
        self._ruling = heard, confirmed
        return len(confirmed)

    def detect(self, scene: Scene) -> Iterator[Finding]:
        """What it confirmed, and what has come up since."""
        (heard, confirmed), present = self._ruling, scene.snapshot.size_by_id.keys()
        yield from (finding for finding in confirmed if present >= set(finding.items))
        found = contradictions.detect(scene.context, scene.workspace)
        yield from (finding for finding in found if finding.id not in heard)
