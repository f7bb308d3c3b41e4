"""A session file being followed."""

from pathlib import Path

from inspector.core.clients.claude_code.conversation import Conversation
from inspector.core.clients.claude_code.events import Events
from inspector.core.clients.claude_code.memory import inferred_memory
from inspector.core.clients.claude_code.projection import Projection
from inspector.core.clients.claude_code.reader import Reader
from inspector.core.clients.claude_code.state import STORES_PROMPTS
from inspector.core.clients.claude_code.storage import config_folder, project_store
from inspector.core.clients.common.log import FollowedLog
from inspector.core.clients.events import Moment
from inspector.core.jsonl import LineFile
from inspector.core.model import Context, Source
from inspector.core.workspace.files import Workspace


class Transcript(FollowedLog):
    def __init__(self, source: Source, end: int | None = None) -> None:
        self._source = source
        self._projection = Projection()
        super().__init__(source.path, end)

    def load(self, file: LineFile) -> None:
        self._reader = Reader(file, self._source.thread)

    def extend(self, file: LineFile, start: int) -> bool:
        return self._reader.advance(file, start)

    @property
    def identity(self) -> str:
        return self._source.thread or self.path.stem

    @property
    def folder(self) -> str:
        return self._reader.head.folder

    @property
    def agent_folders(self) -> list[Path]:
        config = config_folder()
        # Not the whole config folder: it also holds credentials.
        return [config / name for name in ("CLAUDE.md", "rules", "projects", "plans", "skills")]

    @property
    def side_folders(self) -> list[Path]:
        return [self.path.with_suffix(""), self.path.parent / "memory"]

    @property
    def own_memory(self) -> list[Path]:
        config = config_folder()
        stores = dict.fromkeys([self.path.parent, project_store(self.folder)])
        return [config / "CLAUDE.md", config / "rules", *(store / "memory" for store in stores)]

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

    def events(self) -> Events:
        return Events(self._source, self._reader.head.is_subagent)

    def until(self, moment: Moment) -> Transcript:
        return Transcript(self._source, moment.place)
