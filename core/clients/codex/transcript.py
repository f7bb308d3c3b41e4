"""A thread being followed, from file to file."""

from functools import partial
from itertools import islice
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.codex import request, storage
from inspector.core.clients.codex.events import Events
from inspector.core.clients.codex.history import History, Place, read_head
from inspector.core.clients.common import damage
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import EntryConversation, Layout
from inspector.core.clients.common.log import FollowedLog, peek
from inspector.core.clients.events import Moment
from inspector.core.jsonl import LineFile, open_lines
from inspector.core.loose import count_at, list_at, text_at
from inspector.core.model import Context, Json, Limits, Source
from inspector.core.wire import responses
from inspector.core.workspace.files import Workspace

KEY, NAME = "codex", "Codex"

_COMPACTS_AT = 0.9 / 0.95  # it reports 95% of the window, and compacts at 90%


class Transcript(FollowedLog):
    def __init__(self, path: Path, end: int | None = None) -> None:
        self._assembly = Assembly(KEY)
        super().__init__(storage.current(path, search_all=True) if end is None else path, end)

    @property
    def identity(self) -> str:
        return text_at(self._header, "id") or storage.thread_of(self.path)

    @property
    def folder(self) -> str:
        return paths.normalise(text_at(self._header, "cwd"))

    @property
    def agent_folders(self) -> list[Path]:
        return [storage.home() / name for name in ("AGENTS.md", "skills")]

    @property
    def side_folders(self) -> list[Path]:
        return []

    @property
    def own_memory(self) -> list[Path]:
        return [storage.home() / "AGENTS.md"]

    def refresh(self) -> bool:
        before, self.path = self.path, storage.current(self.path, search_all=False)
        self.generation += self.path != before
        return super().refresh()

    def load(self, file: LineFile) -> None:
        self._header, self._opening = read_head(file)
        self._history, self._is_base_missing = History(self._header), False
        for record, place in reversed(self._newest_first(file, self.path, self._header, None, 0)):
            self._history.take(record, place)

    def extend(self, file: LineFile, start: int) -> bool:
        if not any(entry.call for entry in self._opening.entries) and not self._header.get(
            "history_base"
        ):
            return False
        for offset, record in self.records(file.forward(start)):
            self._history.take(record, (self.path, offset))
        return True

    def _newest_first(
        self, file: LineFile, path: Path, header: Json, end: int | None, depth: int
    ) -> list[tuple[Json, Place]]:
        """Back to the last compaction, through the files that this one continues."""
        found = []
        for offset, record in self.records(file.backward()):
            if end is not None and count_at(record, "ordinal") >= end:
                continue
            found.append((record, (path, offset)))
            if record.get("type") == "compacted" and list_at(
                record, "payload", "replacement_history"
            ):
                for holding in (b'"turn_context"', b'"model_context_window"'):
                    earlier = (
                        (old, (path, at)) for at, old in peek(file.backward(offset, holding))
                    )
                    found += islice(earlier, 1)
                return found
        base = header.get("history_base")
        older = (
            storage.find(text_at(base, "thread_id"), path) if depth < storage.MOST_BASES else None
        )
        self._is_base_missing |= bool(base) and older in (None, path)
        if older and older != path:
            with open_lines(older) as base_file:
                base_header, self._opening = read_head(base_file)
                found += self._newest_first(
                    base_file,
                    older,
                    base_header,
                    count_at(base, "end_ordinal_exclusive"),
                    depth + 1,
                )
        return found

    def context(self, workspace: Workspace) -> Context:
        history, header, path = self._history, self._header, self.path
        entries = [*request.base_instructions(header, history.entries), *history.entries]
        tools = list(responses.read_tools({responses.KEY: [entry.wire for entry in entries]}))
        unknowns = [
            "Request options are not stored. Notices of a changed folder or AGENTS.md, and a "
            "compaction that is due, come only with the next prompt."
        ]
        if not tools:
            unknowns.insert(
                0, "The file does not hold the tool definitions; they count as unlogged."
            )
        if any(entry.wire.get("encrypted_content") for entry in entries):
            unknowns.append("Encrypted reasoning and summaries are sized from the usage figures.")
        threads = dict(history.subagents)

        def subagent(call_id: str) -> Source | None:
            found = storage.find(threads[call_id], path) if call_id in threads else None
            return Source(found) if found else None

        bookmark, identity = self.bookmark, self.identity

        def editor(layout: Layout) -> Editor:
            from inspector.core.clients.codex.fork import ForkEditor

            return ForkEditor(layout, path, bookmark, header, identity)

        render = partial(request.render, header, history.model)
        if history.window:
            limits = Limits(history.window, round(history.window * _COMPACTS_AT), "as recorded")
        else:
            limits = guessed_limits(history.model, entries, None)
        first = self._opening.entries
        return self._assembly.context(
            EntryConversation(entries, render, tuple(unknowns), responses, editor, subagent),
            history.model,
            self.folder,
            limits,
            tools,
            opening=[*request.base_instructions(header, first), *first],
            broken=[damage.broken_chain(False)] if self._is_base_missing else [],
            skipped_lines=self.skipped_lines,
        )

    def events(self) -> Events:
        return Events(self.path)

    def until(self, moment: Moment) -> Transcript:
        return Transcript(moment.path or self.path, moment.place)
