"""OpenCode."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Listing, Overview
from inspector.core.clients.common.sample import Sample
from inspector.core.clients.opencode import store
from inspector.core.clients.opencode.transcript import KEY, NAME, Transcript
from inspector.core.errors import InspectorError
from inspector.core.jsonl import open_lines
from inspector.core.loose import count_at, text_at, time_at
from inspector.core.model import Json, Source


def _is_database(path: Path) -> bool:
    with open_lines(path) as file:
        return file.start(len(store.MAGIC)) == store.MAGIC


def _sessions(path: Path, subagents: bool = False) -> list[Json]:
    """A database that cannot be read must not hide other agents' sessions."""
    with suppress(InspectorError):
        return [found for found in store.sessions_in(path) if bool(found["parentID"]) == subagents]
    return []


def _listing(path: Path, session: Json) -> Listing:
    updated = count_at(session, "time", "updated") / 1000
    return Listing(Source(path, session["id"]), str(session["id"]), updated)


class OpenCode:
    key, name = KEY, NAME

    def recognises(self, sample: Sample) -> bool:
        return sample.start.startswith(store.MAGIC) or text_at(
            sample.document, "info", "id"
        ).startswith("ses")

    def open(self, source: Source) -> Transcript:
        if source.thread or not _is_database(source.path):
            return Transcript(source.path, source.thread)
        for session in store.sessions_in(source.path):
            if not session["parentID"]:
                return Transcript(source.path, session["id"])
        raise InspectorError(f"{source.path} holds no session.")

    def listings(self, folder: Path | None = None) -> Iterator[Listing]:
        for path in store.databases():
            for session in _sessions(path):
                if folder is None or session["directory"] in (str(folder), folder.as_posix()):
                    yield _listing(path, session)

    def subagents(self) -> Iterator[tuple[Listing, str]]:
        for path in store.databases():
            for session in _sessions(path, subagents=True):
                yield _listing(path, session), str(session["parentID"])

    def subagent_overview(self, source: Source) -> Overview | None:
        return self.overview(source)

    def neighbours(self, source: Source) -> Iterator[Source]:
        return (
            Source(source.path, s["id"]) for s in (_sessions(source.path) if source.thread else ())
        )

    def overview(self, source: Source) -> Overview | None:
        if not _is_database(source.path):  # an export is in no list
            return None
        for session in store.sessions_in(source.path, source.thread):
            folder, updated = (
                paths.normalise(text_at(session, "directory")),
                time_at(session, "time", "updated"),
            )
            with store.connect(source.path) as database:
                is_unused = store.Database(database, session["id"], {}).is_unused_fork()
            return Overview(source, NAME, folder, text_at(session, "title"), updated, is_unused)
        return None


CLIENT = OpenCode()
