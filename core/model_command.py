"""Asking the user's own model, through a command that they name."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from typing import IO

from inspector.core.errors import InspectorError
from inspector.core.text import one_line

_POLL = 0.05  # seconds between looks at `cancelled`
_LONGEST_ANSWER = 4_000_000  # bytes


def run_model(
    command: str, prompt: str, timeout: float, cancelled: threading.Event | None = None
) -> str:
    """Run `command` without a shell, with the prompt on stdin, and return its stdout."""
    words = _words_of(command)
    # Files, not pipes: a command that never reads, or a child that outlives it, cannot block.
    with (
        tempfile.TemporaryFile() as question,
        tempfile.TemporaryFile() as answer,
        tempfile.TemporaryFile() as errors,
    ):
        question.write(prompt.encode(errors="replace"))
        question.seek(0)
        try:
            process = subprocess.Popen(
                words, stdin=question, stdout=answer, stderr=errors, start_new_session=True
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InspectorError(f"Cannot run {words[0]}: {reason}.") from error
        try:
            problem = _wait(process, (answer, errors), timeout, cancelled)
        finally:
            _end(process)
        if not problem and process.returncode:
            last_words = one_line(_text_of(errors).strip().rpartition("\n")[2]).rstrip(".")
            problem = f"ended with status {process.returncode}: {last_words}".removesuffix(": ")
        text = _text_of(answer)
    if problem or not text.strip():
        raise InspectorError(f"{words[0]} {problem or 'gave no answer'}.")
    return text


def _words_of(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InspectorError(f"Cannot read the model command: {str(error).lower()}.") from error
    if not words:
        raise InspectorError("The model command is empty.")
    return words


def _wait(
    process: subprocess.Popen[bytes],
    outputs: tuple[IO[bytes], ...],
    timeout: float,
    cancelled: threading.Event | None,
) -> str | None:
    """What went wrong, if the process has to be stopped."""
    deadline = time.monotonic() + timeout
    while True:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_POLL)
        if any(os.fstat(output.fileno()).st_size > _LONGEST_ANSWER for output in outputs):
            return f"wrote more than {_LONGEST_ANSWER // 1_000_000} MB"
        if process.returncode is not None:
            return None
        if cancelled and cancelled.is_set():
            return "was cancelled"
        if time.monotonic() > deadline:
            return f"gave no answer in {timeout:g} seconds"


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(_LONGEST_ANSWER).decode(errors="replace")
