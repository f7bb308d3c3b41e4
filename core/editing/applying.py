"""Applying a plan: the fork, and what the store keeps of it."""

from pathlib import Path

from msgspec import Struct

from inspector.core import store
from inspector.core.editing.fork import Fork, write_fork
from inspector.core.editing.operations import reference_of
from inspector.core.editing.outcome import Outcome, outcome_of
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.session import Session

_TRIES = 5


class Applied(Struct, frozen=True):
    outcome: Outcome  # with any turns that came since the plan was made
    fork: Fork
    warning: str | None


def apply(session: Session, outcome: Outcome, output: Path | None = None) -> Applied:
    plan = outcome.plan
    for _ in range(_TRIES):
        try:
            fork = write_fork(outcome, session.project, output)
        except SessionGrew:
            # A session of its own: the caller's may belong to another thread.
            now = Session(session.source, session.project, session.window).snapshot()
            if plan.within(now.context) != plan:
                raise InspectorError("The session moved on; look at the plan again.") from None
            outcome = outcome_of(plan, now)
        else:
            return Applied(outcome, fork, _remember(session, outcome, fork))
    raise InspectorError("The agent is writing too fast for a fork; apply the plan when it pauses.")


def _remember(session: Session, outcome: Outcome, fork: Fork) -> str | None:
    """The fork stands even if this fails, since the original session has all the text."""
    changed = (item for item in outcome.before.context.items if outcome.plan.stubs.get(item.id))
    try:
        store.keep_originals((reference_of(item), item.label, item.text) for item in changed)
        store.record_fork(fork.identity, session.transcript.identity, fork.path)
        store.set_pins(fork.identity, outcome.plan.pins)
    except InspectorError as error:
        return f"The fork is written, but its pins and evicted text were not stored. {error}"
    return None
