"""While the course runs, the home folder is a temporary one, so lessons leave nothing behind."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# All that decides where the store is, and where a lesson's agent keeps its memory and forks.
_PLACES = {
    "HOME": "",
    "USERPROFILE": "",
    "XDG_DATA_HOME": "data",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "data",
    "CLAUDE_CONFIG_DIR": ".claude",
}


@contextmanager
def scratch_home() -> Iterator[Path]:
    before = {name: os.environ.get(name) for name in _PLACES}
    with tempfile.TemporaryDirectory(prefix="inspector-learn-", ignore_cleanup_errors=True) as made:
        folder = Path(made).resolve()
        new_home(folder)
        try:
            yield folder
        finally:
            for name, value in before.items():
                del os.environ[name]
                if value is not None:
                    os.environ[name] = value


def new_home(scratch: Path) -> Path:
    """Each go at a lesson has its own, without the pins and dismissals of the one before."""
    home = Path(tempfile.mkdtemp(dir=scratch))
    os.environ.update({name: str(home / place) for name, place in _PLACES.items()})
    return home
