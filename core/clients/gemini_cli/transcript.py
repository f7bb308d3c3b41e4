"""A session file being followed. Any line can change any message, so all of it is read."""

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.common import memory
from inspector.core.clients.common.assembly import Assembly
from inspector.core.clients.common.entries import Entry, EntryConversation, Layout
from inspector.core.clients.common.log import FollowedLog
from inspector.core.clients.events import Moment
from inspector.core.clients.gemini_cli.checkpoints import Checkpoints
from inspector.core.clients.gemini_cli.entries import (
    SESSION_CONTEXT,
    Projection,
    call_of,
    parts_of,
    plain_id,
    render,
)
from inspector.core.clients.gemini_cli.events import Events
from inspector.core.clients.gemini_cli.history import History
from inspector.core.errors import InspectorError
from inspector.core.jsonl import LineFile, open_lines
from inspector.core.loose import list_at, text_at
from inspector.core.model import Context, Json, Limits, Source
from inspector.core.wire import gemini
from inspector.core.workspace.files import Workspace

KEY, NAME = "gemini-cli", "Gemini CLI"

_WINDOW, _GEMMA_WINDOW = 1_048_576, 256_000
_WORKSPACE = re.compile(r"\*\*Workspace Directories:\*\*\n +- (.+)|working in the directory: (.+)")


def homes() -> list[Path]:
    """The second is used under the macOS sandbox."""
    home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
    return [home / ".gemini", home / ".cache/.gemini"]


def folder_of(path: Path, history: History) -> str:
    for stored in (*history.first_reply[:1], *list(history.messages.values())[:1]):
        for part in parts_of(stored.message)[:1]:
            if found := _WORKSPACE.search(text_at(part, "text")):
                return paths.normalise(found[1] or found[2])
    store = next((parent.parent for parent in path.parents if parent.name == "chats"), None)
    return project_of(store) if store else ""


def stores() -> Iterator[Path]:
    """There is one for each project."""
    return (found for home in homes() for found in home.glob("tmp/*"))


def project_of(store: Path) -> str:
    try:
        with open_lines(store / ".project_root") as file:
            return paths.normalise(file.start(4096).decode(errors="replace").strip())
    except InspectorError:
        return ""


class Transcript(FollowedLog):
    def __init__(
        self,
        path: Path,
        end: int | None = None,
        messages: int | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> None:
        """The past of a log ends at an offset, and that of a document after some messages."""
        self._assembly, self._messages = Assembly(KEY), messages
        self._lent = checkpoints  # by the present, which has no use for them itself
        super().__init__(path, end)

    @property
    def identity(self) -> str:
        return text_at(self._history.header, "sessionId") or self.path.stem

    @property
    def agent_folders(self) -> list[Path]:
        return self.own_memory

    @property
    def side_folders(self) -> list[Path]:
        return [self.path.parent.parent / "tool-outputs"]

    @property
    def own_memory(self) -> list[Path]:
        return [home / "GEMINI.md" for home in homes()]

    def load(self, file: LineFile) -> None:
        self._history, self._projection = History(), Projection()
        self.folder, self._checkpoints = "", Checkpoints()
        document = file.document()
        self._is_document = isinstance(document, dict) and "messages" in document
        if self._is_document:
            self._take(document | {"messages": list_at(document, "messages")[: self._messages]})
            self.folder = folder_of(self.path, self._history)
        else:
            start, self._history = (self._lent or self._checkpoints).before(file.end)
            self.extend(file, start)

    def extend(self, file: LineFile, start: int) -> bool:
        if self._is_document:
            return False
        for offset, record in self.records(file.forward(start)):
            if self._lent:
                self._lent.offer(offset, self._history)
            self._take(record)
        self.folder = self.folder or folder_of(self.path, self._history)
        return True

    def _take(self, record: Json) -> None:
        self._history.take(record)
        messages = (
            found for found in list_at(record, "messages") or [record] if isinstance(found, dict)
        )
        for call in filter(None, map(call_of, messages)):
            self._history.model = call.model

    def context(self, workspace: Workspace) -> Context:
        history, path = self._history, self.path
        stored = list(history.messages.values())
        entries = self._projection.entries(stored, self.folder)
        model = history.model
        names = ("GEMINI.md",) if self._is_document else ()
        inferred = memory.inferred_files(workspace, self.own_memory[:1], names)
        signs_calls = not (self._is_document or history.is_early_log)
        own_id = text_at(history.header, "sessionId")

        def subagent(call_id: str) -> Source | None:
            calls = (call for found in stored for call in list_at(found.message, "toolCalls"))
            agent = next((text_at(c, "agentId") for c in calls if plain_id(c) == call_id), "")
            file = path.parent / own_id / f"{agent}.jsonl"
            is_plain = paths.is_plain_name(own_id) and paths.is_plain_name(agent)
            return Source(file) if is_plain and file.is_file() else None

        header, bookmark, folder = dict(history.header), self.bookmark, self.folder
        is_document, is_early_log = self._is_document, history.is_early_log

        def editor(layout: Layout) -> Editor:
            from inspector.core.clients.gemini_cli.fork import ForkEditor, Original

            return ForkEditor(
                layout, Original(path, bookmark, header, folder, stored, is_document, is_early_log)
            )

        unknowns = (*_unknowns(entries), *([memory.READ_FROM_DISK] if inferred else []))
        renderer = partial(
            render, signs_calls, not self._is_document, memory.stand_in_prompt(inferred)
        )
        window = _GEMMA_WINDOW if "gemma" in (model or "") else _WINDOW
        return self._assembly.context(
            EntryConversation(entries, renderer, unknowns, gemini, editor, subagent),
            model,
            self.folder,
            Limits(window, window // 2, "guessed from the model's name", guessed=True),
            inferred=inferred,
            opening=Projection().entries(history.first_reply, self.folder),
            skipped_lines=self.skipped_lines,
        )

    def events(self) -> Events:
        return Events(self.path, text_at(self._history.header, "sessionId"), self._is_document)

    def until(self, moment: Moment) -> Transcript:
        if self._is_document:
            return Transcript(self.path, messages=moment.place)
        return Transcript(self.path, moment.place, checkpoints=self._checkpoints)


def _unknowns(entries: list[Entry]) -> Iterator[str]:
    yield "Gemini CLI does not store its system prompt or tools; they count as unlogged."
    yield "Masking, collapse and compression run just before a request, so one may still come."
    turns = [entry.wire for entry in entries if entry.message.role == "user" and entry.wire]
    starts = [text_at(parts[0], "text").lstrip() for parts in turns]
    opening = [
        parts
        for parts, start in zip(turns, starts, strict=True)
        if start.startswith(SESSION_CONTEXT)
    ]
    said = "This is what the running client sends. A resumed one rebuilds the session context"
    if not opening:
        yield f"{said}, which is absent here, as after /rewind."
    elif len(opening[0]) > 1:
        yield f"{said}, and loses the first prompt, which masking has merged into it."
    elif any(start.startswith(("/", "?")) for start in starts):
        yield f"{said}, and drops the prompts that start with / or ?."
    else:
        yield f"{said} from disk."
