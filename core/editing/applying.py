"""Applying a plan: a fork, or a record in a live log, and what the store keeps of it."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from inspector.core import store
from inspector.core.clients.base import LiveEditor
from inspector.core.editing.fork import Fork, write_fork
from inspector.core.editing.operations import reference_of
from inspector.core.editing.outcome import Outcome, outcome_of
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.model import Context
from inspector.core.session import Session, Snapshot

_TRIES = 5


class Applied(Struct, frozen=True):
    outcome: Outcome  # with any turns that came since the plan was made
    fork: Fork | None  # None: the session itself took the edit
    warning: str | None


class Undone(Struct, frozen=True):
    what: str
    before: int  # tokens
    after: int


def live_editor(context: Context) -> LiveEditor | None:
    """For a session whose running agent obeys an edit."""
    with suppress(InspectorError):
        editor = context.conversation.editor()
        return editor if isinstance(editor, LiveEditor) else None
    return None


def apply(session: Session, outcome: Outcome, output: Path | None = None) -> Applied:
    """With an `output`, even a live session is forked."""
    plan = outcome.plan
    for _ in range(_TRIES):
        try:
            fork = None
            if output is None and (editor := live_editor(outcome.before.context)):
                editor.append(plan, outcome.usage, -outcome.saved)
            else:
                fork = write_fork(outcome, session.project, output)
        except SessionGrew:
            now = _present(session)
            if plan.within(now.context) != plan:
                raise InspectorError("The session moved on; look at the plan again.") from None
            outcome = outcome_of(plan, now)
        else:
            return Applied(outcome, fork, _remember(session, outcome, fork))
    raise InspectorError("The agent is writing too fast; apply the plan when it pauses.")


def undo(session: Session) -> Undone:
    """Takes back the newest edit that a live session still has."""
    for _ in range(_TRIES):
        before = _present(session)
        if (editor := live_editor(before.context)) is None:
            raise InspectorError(
                f"A {session.client.name} session is never changed, so there is nothing to undo; "
                "resume the original instead of its fork."
            )
        with suppress(SessionGrew):
            editor.undo()
            after = _present(session).budget.total
            return Undone(editor.last_edit() or "", before.budget.total, after)
    raise InspectorError("The log is being edited too fast; try again.")


def _present(session: Session) -> Snapshot:
    """From a session of its own: the caller's may belong to another thread."""
    return Session(session.source, session.project, session.window).snapshot()


def _remember(session: Session, outcome: Outcome, fork: Fork | None) -> str | None:
    """The edit stands even if this fails, since the session's file has all the text."""
    changed = (item for item in outcome.before.context.items if outcome.plan.stubs.get(item.id))
    try:
        store.keep_originals((reference_of(item), item.label, item.text) for item in changed)
        if fork:
            store.record_fork(fork.identity, session.transcript.identity, fork.path)
            store.set_pins(fork.identity, outcome.plan.pins)
    except InspectorError as error:
        if fork is None:
            return f"The edit is made, but `inspector recall` will not find its text. {error}"
        return f"The fork is written, but its pins and evicted text were not stored. {error}"
    return None
