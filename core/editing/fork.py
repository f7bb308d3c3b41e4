"""Applying a plan writes a new session. The original is never opened for writing."""

import shlex
from pathlib import Path

from msgspec import Struct

from inspector.core.clients.base import Step
from inspector.core.clients.common.forking import make_private
from inspector.core.editing.draft import draft_of
from inspector.core.editing.outcome import Outcome
from inspector.core.errors import InspectorError
from inspector.core.model import Context, Fidelity, Item, Kind, Source
from inspector.core.session import Session


class Fork(Struct, frozen=True):
    path: Path
    identity: str  # its transcript's, once it is resumed
    steps: tuple[Step, ...]  # the commands that resume it; none for an API log
    folder: str  # in which they are run; empty if the session does not say

    @property
    def resume(self) -> str:
        """The steps, for a shell."""
        enter = [("cd", self.folder)] if self.folder and self.steps else []
        return " && ".join(map(shlex.join, [*enter, *self.steps]))


def write_fork(outcome: Outcome, project: Path | None = None, output: Path | None = None) -> Fork:
    """The fork appears whole or not at all, for its owner alone, and replaces nothing.

    Raises SessionGrew if the session has gone on since the outcome's snapshot.
    """
    editor = outcome.before.context.conversation.editor()
    path = (output or editor.fork_path(project)).absolute()
    editor.check_current()
    if not _unpaired(outcome.after.context) <= _unpaired(outcome.before.context):
        raise InspectorError("The plan would part a tool call from its result.")
    try:
        if output is None:
            make_private(path.parent)
        with draft_of(path) as (out, draft):
            editor.write_fork(outcome.plan, outcome.usage, outcome.after.budget.total, path, out)
            out.flush()
            is_faithful = _texts(Session(Source(draft)).context()) == _texts(outcome.after.context)
            editor.check_current()
            if not is_faithful:
                raise InspectorError("The fork would not match its preview, so it was not written.")
    except FileExistsError:
        raise InspectorError(f"{path} already exists; a fork never replaces a file.") from None
    except OSError as error:
        raise InspectorError(f"Cannot write {path}: {error.strerror}.") from None
    resumption = editor.resumption(path, project)
    return Fork(path, resumption.identity, resumption.steps, resumption.folder)


def _unpaired(context: Context) -> set[str | None]:
    calls, results = (
        {item.call_id for item in context.items if item.kind is kind}
        for kind in (Kind.CALL, Kind.RESULT)
    )
    return calls ^ results


def _texts(context: Context) -> list[tuple[Kind, str]]:
    return [(item.kind, item.text) for item in context.items if _is_stored(item)]


def _is_stored(item: Item) -> bool:
    """Not what the client supplies afresh, nor the stand-in for a reply that was not logged."""
    is_stand_in = item.kind is Kind.REPLY and not item.text
    is_supplied = item.kind in (Kind.SYSTEM, Kind.TOOL) or item.fidelity is Fidelity.INFERRED
    return not (is_stand_in or is_supplied)
