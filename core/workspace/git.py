"""The one place that runs git."""

import os
from pathlib import Path
from types import ModuleType

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",  # a partial clone would fetch missing trees
    "GIT_ALLOW_PROTOCOL": "none",
}
# A git hook that starts us sets these, and they would point git at its own repository.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_TIMEOUT = None if os.name == "nt" else 20.0  # GitPython has none on Windows


def load_gitpython() -> ModuleType:
    """It is slow to import, and needed only where there is a repository."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # else importing fails without git
    for name in _LOCATIONS:
        os.environ.pop(name, None)
    import git

    return git


def run_git(folder: Path, *arguments: str, optional: bool = False, **environment: str) -> str:
    """Raises OSError if git is missing or, unless `optional`, fails."""
    git = load_gitpython()
    try:
        answer = git.Git(folder).execute(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            env=_ENVIRONMENT | environment,
            with_exceptions=not optional,
            kill_after_timeout=_TIMEOUT,
        )
    except git.GitError as error:
        raise OSError(f"git {arguments[0]} failed") from error
    return str(answer)
