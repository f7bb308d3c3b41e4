"""Starting the agent on a fork, when the user asks."""

import os
import shutil
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from inspector.core.editing.fork import Fork
from inspector.core.errors import InspectorError


def resume(fork: Fork, with_terminal: Callable[[], AbstractContextManager[object]]) -> None:
    """In tmux the agent gets a pane beside the app. Elsewhere it has the terminal until it ends."""
    if not Path(fork.folder).is_dir():
        raise InspectorError(f"{fork.folder} is not here; --project says where the project is.")
    # Found before the change of folder, so that no program of the project's can stand in.
    programs = {step[0]: shutil.which(step[0]) for step in fork.steps}
    if missing := [name for name, found in programs.items() if not found]:
        raise InspectorError(f"{missing[0]} is not on the PATH.")
    *preparations, agent = (
        [str(Path(programs[name] or name).absolute()), *rest] for name, *rest in fork.steps
    )
    for step in preparations:
        _run(step, fork.folder, quiet=True)
    if os.environ.get("TMUX") and (tmux := shutil.which("tmux")):
        _run([tmux, "split-window", "-h", "--", *agent], fork.folder, quiet=True)
    else:
        with with_terminal():
            _run(agent, fork.folder, quiet=False)


def _run(words: list[str], folder: str, quiet: bool) -> None:
    stdin = subprocess.DEVNULL if quiet else None
    try:
        done = subprocess.run(words, cwd=folder, stdin=stdin, capture_output=quiet, check=False)
    except OSError as error:
        raise InspectorError(f"Cannot run {words[0]}: {error.strerror}.") from None
    if quiet and done.returncode:
        complaint = done.stderr.decode(errors="replace").strip()[-300:]
        raise InspectorError(f"{Path(words[0]).name} failed: {complaint}")
