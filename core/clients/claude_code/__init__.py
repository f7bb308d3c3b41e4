"""Claude Code, from version 1.0. docs/agents.md says what is exact and what is inferred."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from inspector.core.clients.base import Listing, Overview
from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.items import Itemiser
from inspector.core.clients.claude_code.projection import KEY
from inspector.core.clients.claude_code.reader import read_head
from inspector.core.clients.claude_code.records import FORK_RECORD, parse_row
from inspector.core.clients.claude_code.rounds import Round
from inspector.core.clients.claude_code.state import State
from inspector.core.clients.claude_code.transcript import Transcript
from inspector.core.clients.common.client import FileClient
from inspector.core.clients.common.sample import Sample
from inspector.core.jsonl import decode, open_lines
from inspector.core.model import Kind, Source
from inspector.core.text import one_line
from inspector.core.workspace.files import modified

_OWN_RECORDS = ("queue-operation", "file-history-snapshot", "api-request-route", "permission-mode")


class ClaudeCode(FileClient):
    key = KEY
    name = "Claude Code"
    turn_endings = ("[Request interrupted", "<local-command-std", "<bash-std")

    def recognises(self, sample: Sample) -> bool:
        return any(
            record.keys() >= {"uuid", "parentUuid", "type"} or record.get("type") in _OWN_RECORDS
            for record in sample.records
        )

    def open(self, source: Source) -> Transcript:
        return Transcript(source)

    def session_files(self, folder: Path | None) -> Iterator[Path]:
        projects = storage.config_folder() / "projects"
        for store in [storage.project_store(str(folder))] if folder else projects.glob("*"):
            yield from storage.sessions_in(store)

    def subagents(self) -> Iterator[tuple[Listing, str]]:
        for path, parent in storage.all_subagents():
            yield Listing(Source(path), path.stem, modified(path)), parent

    def subagent_overview(self, source: Source) -> Overview | None:
        seen, task = self._overview(source, True), storage.task_of(source.path)
        return replace(seen, title=one_line(task)) if seen and task else seen

    def overview(self, source: Source) -> Overview | None:
        return self._overview(source, False)

    def _overview(self, source: Source, may_be_subagent: bool) -> Overview | None:
        with open_lines(source.path) as file:
            head, updated, is_unused_fork = read_head(file), None, False
            for offset, line in file.backward():
                record = decode(line) or {}
                is_unused_fork |= record.get("type") == FORK_RECORD
                if (row := parse_row(record, offset)[0]) and (updated := row.time):
                    break
        state = State(version=head.rows[0].version) if head.rows else State()
        opening = Round(0, (), head.rows, {}, frozenset(), state)
        items = [entry.item for entry in Itemiser(head.folder, state.dialect).turn(opening)]
        if not items or (head.is_subagent and not may_be_subagent):
            return None
        title = next((item.label for item in items if item.kind is Kind.PROMPT), "")
        follows_clear = any(item.label == "/clear" for item in items)
        return Overview(
            source, self.name, head.folder, title, updated, is_unused_fork, follows_clear
        )


CLIENT = ClaudeCode()
