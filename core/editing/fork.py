"""Applying a plan writes a new session. The original is never opened for writing."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from inspector.core.editing.outcome import Outcome
from inspector.core.errors import InspectorError
from inspector.core.model import Context, Fidelity, Kind, Source
from inspector.core.session import Session


@dataclass(frozen=True, slots=True)
class Fork:
    path: Path
    resume: str


def write_fork(outcome: Outcome, project: Path | None = None, output: Path | None = None) -> Fork:
    """The fork appears whole or not at all, for its owner alone, and replaces nothing."""
    editor = outcome.before.context.conversation.editor()
    path = (output or editor.fork_path(project)).absolute()
    try:
        if output is None:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".inspector-", dir=path.parent) as scratch:
            draft = Path(scratch, "draft")
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as out:
                editor.write_fork(outcome.plan, outcome.usage, path, out)
                out.flush()
                os.fsync(out.fileno())
            if _texts(Session(Source(draft)).context()) != _texts(outcome.after.context):
                raise InspectorError("The fork would not match its preview, so it was not written.")
            os.link(draft, path)  # unlike a rename, this fails if the name is taken
    except FileExistsError:
        raise InspectorError(f"{path} already exists; a fork never replaces a file.") from None
    except OSError as error:
        raise InspectorError(f"Cannot write {path}: {error.strerror}.") from None
    return Fork(path, editor.resume_command(path, project))


def _texts(context: Context) -> list[tuple[str, str]]:
    """The conversation, without what the client supplies afresh."""
    return [
        (item.id, item.text)
        for item in context.items
        if item.kind not in (Kind.SYSTEM, Kind.TOOL) and item.fidelity is not Fidelity.INFERRED
    ]
