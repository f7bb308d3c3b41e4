"""Tools for an agent that answers questions about the current folder. They change nothing."""

from collections.abc import Callable
from pathlib import Path

from inspector import ToolCall

_MOST_HITS = 200


def list_directory(path: str = ".") -> str:
    """List the files and folders in a folder of the project."""
    entries = sorted(_inside(path).iterdir())
    return "\n".join(entry.name + "/" * entry.is_dir() for entry in entries if _is_open(entry))


def read_file(path: str) -> str:
    """Read a whole text file of the project."""
    return _inside(path).read_text("utf-8")


def grep(pattern: str, path: str = ".") -> str:
    """Find the lines that hold this exact text, as path:number:line."""
    top, hits = _inside(path), list[str]()
    for file in [top] if top.is_file() else sorted(top.rglob("*")):
        if len(hits) < _MOST_HITS and _is_open(file) and file.is_file():
            name = file.relative_to(Path.cwd())
            lines = file.read_text("utf-8", "replace").split("\n")
            hits += [f"{name}:{n}:{line}" for n, line in enumerate(lines, 1) if pattern in line]
    return "\n".join(hits) or "No matches."


TOOLS: list[Callable[..., str]] = [list_directory, read_file, grep]


def run(call: ToolCall) -> str | Exception:
    """The model is told of a failure, and can try another way."""
    try:
        return next(tool for tool in TOOLS if tool.__name__ == call.name)(**call.arguments)
    except (OSError, TypeError, ValueError) as error:
        return error


def _inside(path: str) -> Path:
    if not _is_open(Path(path)):
        raise PermissionError(f"{path} is hidden, or outside the project")
    return Path(path).resolve()


def _is_open(path: Path) -> bool:
    """Hidden files, such as .env, often hold secrets."""
    real, project = path.resolve(), Path.cwd()
    return real.is_relative_to(project) and not any(
        part.startswith(".") for part in real.relative_to(project).parts
    )
