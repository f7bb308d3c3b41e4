"""A rule in memory or from the user, against what the project holds or the agent did.

Rules are extracted as claims and compared by subject. A false alarm costs more than a miss, so
any condition, example or later word from the user keeps a rule quiet.
"""

from collections.abc import Iterator

from inspector.core.findings.contradictions.actions import against_actions
from inspector.core.findings.contradictions.project import against_project
from inspector.core.findings.contradictions.rules import rules_in
from inspector.core.model import Context, Finding
from inspector.core.workspace.files import Workspace


def detect(context: Context, workspace: Workspace) -> Iterator[Finding]:
    if rules := rules_in(context.items):
        yield from against_project(rules, context, workspace)
        yield from against_actions(rules, context)
