"""A session file being followed."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.memory import inferred_memory
from inspector.core.clients.claude_code.projection import Projection
from inspector.core.clients.claude_code.reader import Reader
from inspector.core.clients.claude_code.records import call_of, parse_row
from inspector.core.clients.claude_code.state import STORES_PROMPTS
from inspector.core.clients.claude_code.storage import config_folder
from inspector.core.clients.common.log import FollowedLog, scan
from inspector.core.jsonl import LineFile, open_lines
from inspector.core.model import Call, Context, Source
from inspector.core.workspace.files import Workspace


class Transcript(FollowedLog):
    def __init__(self, source: Source) -> None:
        self._source = source
        self._projection = Projection()
        super().__init__(source.path)

    def load(self, file: LineFile) -> None:
        self._reader = Reader(file, self._source.thread)

    def extend(self, file: LineFile, start: int) -> bool:
        return self._reader.advance(file, start)

    @property
    def folder(self) -> str:
        return self._reader.head.folder

    @property
    def agent_folders(self) -> list[Path]:
        config = config_folder()
        # Not the whole config folder: it also holds credentials.
        return [config / name for name in ("CLAUDE.md", "rules", "projects", "plans", "skills")]

    def context(self, workspace: Workspace) -> Context:
        reader = self._reader
        version = reader.rounds[-1].state.version
        conversation = Conversation(
            self._source,
            self.bookmark,
            reader.head,
            tuple(reader.chain.rows),
            reader.leaf,
            reader.before,
            reader.rounds,
            reader.log,
            inferred_memory(workspace, version) if () < version < STORES_PROMPTS else (),
            reader.is_unused_fork,
            reader.skipped_lines,
        )
        return self._projection.context(conversation)

    def calls_from(self, position: int) -> Iterator[tuple[int, Call]]:
        if self._source.thread:
            rows = [round_.reply[-1] for round_ in self._reader.rounds[1:]]
            yield from ((0, call) for call in map(call_of, rows) if call)
            return
        sidechain = self._reader.head.is_subagent
        with open_lines(self._source.path) as file:
            for end, record in scan(file, position, b'"usage"'):
                row, _ = parse_row(record, 0)
                is_ours = row is not None and bool(row.sidechain) == sidechain
                if row and is_ours and (call := call_of(row, as_billed=True)):
                    yield end, call
