"""A session file being followed."""

import os
import re
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.common import damage, memory
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import EntryConversation, Layout
from inspector.core.clients.common.log import FollowedLog, peek
from inspector.core.clients.events import Moment
from inspector.core.clients.pi import request
from inspector.core.clients.pi.branch import Placed, branch_of, linked
from inspector.core.clients.pi.entries import call_of, is_sent
from inspector.core.clients.pi.events import Events
from inspector.core.clients.pi.projection import Projection
from inspector.core.clients.pi.request import Target
from inspector.core.jsonl import LineFile
from inspector.core.loose import text_at
from inspector.core.model import Context
from inspector.core.wire import gemini
from inspector.core.workspace.files import Workspace

KEY = NAME = "pi"

_LONGEST_HEAD = 50  # records
_RESERVE = 16_384
_GPT_WINDOW = 272_000  # where pi's catalog stops recent models, short of what the API takes


def home() -> Path:
    return Path(os.environ.get("PI_CODING_AGENT_DIR") or Path.home() / ".pi/agent").expanduser()


def store_of(folder: str) -> Path:
    """Where the sessions that were started in `folder` are."""
    name = re.sub(r"[/\\:]", "-", folder.lstrip("/\\"))
    return home() / "sessions" / f"--{name}--"


def read_head(file: LineFile) -> list[Placed]:
    """The header, and the records through the first reply."""
    head = []
    for offset, record in islice(peek(file.forward()), _LONGEST_HEAD):
        head.append((offset, record))
        if (call := call_of(record, "")) and call.is_anchor and is_sent(record["message"]):
            break
    return head


def target_of(records: list[Placed]) -> Target:
    target, protocols = Target(), {}
    for _, record in sorted(records, key=lambda placed: placed[0]):
        message = record.get("message") or record.get("systemMessage")
        if record.get("type") == "model_change":
            target = replace(
                target, provider=text_at(record, "provider"), model=text_at(record, "modelId")
            )
        elif text_at(message, "role") == "assistant":
            provider, effort = (
                text_at(message, "provider"),
                text_at(message, "providerThinkingLevel"),
            )
            protocols[provider] = text_at(message, "api")
            if (provider, text_at(message, "model"), effort) != (
                target.provider,
                target.model,
                target.effort,
            ):
                target = replace(
                    target,
                    provider=provider,
                    model=text_at(message, "model"),
                    effort=effort or target.effort,
                )
        elif text_at(message, "role") == "system":
            target = replace(target, stores_prompt=True)
        elif level := text_at(record, "thinkingLevel"):
            target = replace(target, effort=level)
    return replace(target, api=protocols.get(target.provider, ""))


class Transcript(FollowedLog):
    def __init__(self, path: Path, end: int | None = None) -> None:
        self._assembly = Assembly(KEY)
        super().__init__(path, end)

    @property
    def identity(self) -> str:
        return (text_at(self._head[0][1], "id") if self._head else "") or self.path.stem

    @property
    def folder(self) -> str:
        return paths.normalise(text_at(self._head[0][1], "cwd")) if self._head else ""

    @property
    def agent_folders(self) -> list[Path]:
        return [home() / name for name in ("AGENTS.md", "skills")]

    @property
    def side_folders(self) -> list[Path]:
        return []

    @property
    def own_memory(self) -> list[Path]:
        return [home() / "AGENTS.md"]

    def load(self, file: LineFile) -> None:
        self._head, self._projection = read_head(file), Projection()
        self._records: dict[str, Placed] = {}
        self._leaf: str | None = None
        self._is_tree = all("parentId" in record for _, record in self._head[1:2])
        if not self._is_tree:
            self._add(linked(list(self.records(file.forward()))))
            return
        wanted = None
        for offset, record in self.records(file.backward()):
            if record.get("type") == "session" or not (identity := text_at(record, "id")):
                continue
            self._records.setdefault(identity, (offset, record))
            self._leaf = self._leaf or identity
            wanted = text_at(record, "firstKeptEntryId") or wanted
            if identity == wanted and branch_of(self._records, self._leaf).wanted is None:
                break

    def extend(self, file: LineFile, start: int) -> bool:
        if not self._is_tree or not call_of(self._head[-1][1] if self._head else {}, ""):
            return False
        was_whole = branch_of(self._records, self._leaf).wanted is None
        self._add(list(self.records(file.forward(start))))
        return not was_whole or branch_of(self._records, self._leaf).wanted is None

    def _add(self, records: list[Placed]) -> None:
        for offset, record in records:
            if record.get("type") != "session" and (identity := text_at(record, "id")):
                self._records[identity], self._leaf = (offset, record), identity

    def context(self, workspace: Workspace) -> Context:
        branch, folder = branch_of(self._records, self._leaf), self.folder
        target = target_of([*self._head, *branch.records])
        entries, tools = self._projection.entries(branch.records, target, folder)
        unknowns = [
            "A move in the tree, a reloaded AGENTS.md and what extensions change are not in the "
            "file before the next prompt; request options never are."
        ]
        inferred = []
        if not target.stores_prompt:
            inferred = memory.inferred_files(workspace, self.own_memory, ("AGENTS.md", "CLAUDE.md"))
            unknowns.insert(
                0, "This version does not store its system prompt or tools; they count as unlogged."
            )
            unknowns += [memory.READ_FROM_DISK] if inferred else []
        if not target.api:
            unknowns.append("This provider has not answered yet, so its protocol is a guess.")
        elif target.shape is gemini or "bedrock" in target.api:
            unknowns.append(
                "The preview for this protocol has not been checked against the client."
            )
        render = partial(request.render, target, tools, memory.stand_in_prompt(inferred))
        window = _GPT_WINDOW if target.gpt >= (5, 4) else None
        bookmark, is_tree, identity, leaf = self.bookmark, self._is_tree, self.identity, self._leaf

        def editor(layout: Layout) -> Editor:
            from inspector.core.clients.pi.fork import ForkEditor, Original

            return ForkEditor(
                layout,
                Original(
                    self.path, bookmark, identity, folder, is_tree, branch.records, leaf, target
                ),
            )

        return self._assembly.context(
            EntryConversation(entries, render, tuple(unknowns), target.shape, editor),
            target.model or None,
            folder,
            guessed_limits(target.model, entries, _RESERVE, window),
            tools,
            inferred,
            opening=Projection().entries(self._head, target_of(self._head), folder)[0],
            broken=[damage.broken_chain(branch.is_cycle)] if branch.wanted else [],
            skipped_lines=self.skipped_lines,
        )

    def events(self) -> Events:
        return Events(self.path)

    def until(self, moment: Moment) -> Transcript:
        return Transcript(self.path, moment.place)
