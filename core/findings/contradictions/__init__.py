"""Things in a context that cannot both be true, or both be obeyed.

Texts become claims (`language`), which `checks` compare by subject with each other and with what
the session did and saw. A false alarm costs more than a miss, so only likely conflicts are shown.
"""

from collections.abc import Iterator

from inspector.core.findings.contradictions.checks.actions import against_actions
from inspector.core.findings.contradictions.checks.denials import against_denials
from inspector.core.findings.contradictions.checks.figures import against_figures
from inspector.core.findings.contradictions.checks.inventory import against_inventory
from inspector.core.findings.contradictions.checks.outcomes import against_results
from inspector.core.findings.contradictions.checks.pairs import between_statements
from inspector.core.findings.contradictions.checks.stack import against_stack
from inspector.core.findings.contradictions.checks.switches import against_switches
from inspector.core.findings.contradictions.checks.withdrawals import withdrawals
from inspector.core.findings.contradictions.conflict import LIKELY, Conflict, distinct
from inspector.core.findings.contradictions.history import History
from inspector.core.findings.contradictions.statements import speeches_in
from inspector.core.model import Context, Finding
from inspector.core.workspace.files import Workspace


def detect(context: Context, workspace: Workspace) -> Iterator[Finding]:
    for conflict in candidates(context, workspace):
        if conflict.confidence >= LIKELY:
            yield conflict.finding()


def candidates(context: Context, workspace: Workspace) -> Iterator[Conflict]:
    """The surest first, down to pairs on one subject that the rules cannot decide."""
    speeches, history = speeches_in(context.items), History(context)
    return distinct(
        (
            *between_statements(speeches),
            *withdrawals(speeches),
            *against_actions(speeches, history),
            *against_stack(speeches, history, workspace),
            *against_figures(speeches, history),
            *against_switches(speeches, history),
            *against_results(speeches, history),
            *against_inventory(speeches, history),
            *against_denials(speeches),
        )
    )
