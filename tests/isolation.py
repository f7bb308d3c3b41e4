"""A home folder in which no real session can be found."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

_LEADING_ELSEWHERE = ("CLAUDE_", "CODEX_", "PI_", "GEMINI_", "OPENCODE_", "XDG_", "GIT_")


def environment_for(home: Path) -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if not k.startswith(_LEADING_ELSEWHERE)}
    kept.pop("NO_COLOR", None)
    return kept | {"HOME": str(home), "USERPROFILE": str(home)}


@contextmanager
def empty_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as made:
        home = Path(made).resolve()
        with mock.patch.dict(os.environ, environment_for(home), clear=True):
            yield home
