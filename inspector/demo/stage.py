"""A project on disk, and a made-up agent that works in it. The demo and the lessons play on it."""

import os
from collections.abc import Mapping
from pathlib import Path

from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.workspace.git import run_git
from inspector.demo import shop

_SESSION = "0de30de3-0000-4000-8000-000000000001"


class Stage:
    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        self.project = folder / "fernway-shop"
        self.session = folder / "projects/fernway-shop" / f"{_SESSION}.jsonl"
        self.session.parent.mkdir(parents=True)
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text, encoding="utf-8")
        os.utime(self.project / "CLAUDE.md", (1.7e9, 1.7e9))  # written long before Biome came
        self._head = _commit(self.project)
        self.agent = SessionWriter(self.session, self.project.as_posix(), unlogged=2_400)

    def introduce(self) -> None:
        """What the client sends with the first prompt."""
        self._standing_context()
        self.agent.preamble(shop.SYSTEM_PROMPT, shop.TOOLS)

    def compact(self, summary: str) -> None:
        self.agent.compact(summary)
        self._standing_context()

    def _standing_context(self) -> None:
        self.agent.memory({"CLAUDE.md": self._text_of("CLAUDE.md")})
        if self._head:
            self.agent.git_status("main", f"{self._head} Replace the linter")

    def _text_of(self, name: str) -> str:
        return (self.project / name).read_text(encoding="utf-8")

    def read(self, name: str, *before: str) -> None:
        self.agent.read(name, self._text_of(name), *before)

    def change(self, name: str, old: str, new: str) -> None:
        """Behind the agent's back."""
        (self.project / name).write_text(self._text_of(name).replace(old, new, 1), encoding="utf-8")

    def edit(self, name: str, old: str, new: str, *before: str) -> None:
        self.change(name, old, new)
        self.agent.edit(name, old, new, *before)


def _commit(project: Path) -> str | None:
    """The first commit's short hash, or None where there is no git."""
    # The user's own configuration could sign the commit or run hooks.
    alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    author = ("-c", "user.name=Demo", "-c", "user.email=demo@example.com")
    try:
        for step in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "Replace the linter")):
            run_git(project, *author, *step, optional=False, **alone)
        return run_git(project, "rev-parse", "--short", "HEAD")
    except OSError:
        return None
