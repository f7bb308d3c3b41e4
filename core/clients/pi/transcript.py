"""A session file being followed."""

import os
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from inspector.core import paths
from inspector.core.clients.common import damage, memory
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import Entry, EntryConversation
from inspector.core.clients.common.log import FollowedLog, peek
from inspector.core.clients.events import Moment
from inspector.core.clients.pi import request
from inspector.core.clients.pi.branch import Placed, branch_of, linked
from inspector.core.clients.pi.entries import call_of, entry_of, is_sent, system_entry, tools_added
from inspector.core.clients.pi.events import Events
from inspector.core.clients.pi.request import Target
from inspector.core.jsonl import LineFile
from inspector.core.loose import list_at, text_at, value_at
from inspector.core.model import Context, Json
from inspector.core.wire import gemini
from inspector.core.wire.parts import Part, Tool
from inspector.core.workspace.files import Workspace

KEY = NAME = "pi"

_LONGEST_HEAD = 50  # records
_RESERVE = 16_384
_GPT_WINDOW = 272_000  # where pi's catalog stops recent models, short of what the API takes


def home() -> Path:
    return Path(os.environ.get("PI_CODING_AGENT_DIR") or Path.home() / ".pi/agent").expanduser()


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


class Projection:
    """Records as entries. It keeps those of the last time."""

    def __init__(self) -> None:
        self._made: dict[tuple[int, int, Target], Entry | None] = {}

    def entries(
        self, records: list[Placed], target: Target, folder: str
    ) -> tuple[list[Entry], list[Tool]]:
        edits = {
            text_at(r, "targetId"): (at, r) for at, r in records if r.get("type") == "context_edit"
        }
        sections: dict[str, str] = {}
        tools: dict[str, tuple[Tool, bool]] = {}
        entries, made, asked, changed_at = [], {}, dict[str, Part](), 0
        for offset, record in records:
            system = record.get("systemMessage") or record.get("message")
            if text_at(system, "role") == "system":
                tools |= {found[0].name: found for found in tools_added(system)}
                for removed in list_at(system, "toolsRemoved"):
                    tools.pop(text_at(removed) or text_at(removed, "name"), None)
                patch = _sections(system)
                if sections and target.sends_updates:
                    entries.append(
                        system_entry(
                            text_at(record, "id"),
                            {k: v for k, v in patch.items() if v},
                            folder,
                            True,
                        )
                    )
                else:
                    changed_at, sections = offset if sections else 0, sections | patch
            # Versions that store no prompt do not know edits either.
            edited_at, edit = (
                edits.get(text_at(record, "id"), (0, {})) if target.stores_prompt else (0, {})
            )
            key = offset, edited_at, target
            made[key] = entry = (
                self._made[key]
                if key in self._made
                else _edited(record, offset, edit, edited_at, asked, folder, target)
            )
            if entry:
                entries.append(entry)
                asked |= {part.call_id: part for part in entry.message.parts if part.kind == "call"}
        self._made = made
        if sections:
            prompt = system_entry("system", {k: v for k, v in sections.items() if v}, folder)
            entries.insert(0, replace(prompt, changed_at=changed_at))
        return entries, target.as_declared(list(tools.values()))


def _sections(system: object) -> dict[str, str]:
    """An empty text removes a section."""
    named = value_at(system, "sections")
    sections = (
        {name: text_at(text) for name, text in named.items()} if isinstance(named, dict) else {}
    )
    return {"prompt": text, **sections} if (text := text_at(system, "content")) else sections


def _edited(
    record: Json,
    offset: int,
    edit: Json,
    edited_at: int,
    asked: dict[str, Part],
    folder: str,
    target: Target,
) -> Entry | None:
    if edit and isinstance(record.get("message"), dict):
        record = {
            **record,
            "message": {**record["message"], "content": value_at(edit, "replacement", "content")},
        }
        asked = {}  # a stub shows nothing of the disk
    entry = entry_of(record, offset, asked, folder)
    if entry and edit:
        is_omitted = edit.get("replacement") is None
        message = replace(entry.message, parts=()) if is_omitted else entry.message
        entry = replace(entry, message=message, changed_at=edited_at, call=None)
    return entry and request.for_target(entry, target)


class Transcript(FollowedLog):
    def __init__(self, path: Path, end: int | None = None) -> None:
        self._assembly = Assembly(KEY)
        super().__init__(path, end)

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
        return self._assembly.context(
            EntryConversation(NAME, entries, render, tuple(unknowns)),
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

    def until(self, moment: Moment) -> "Transcript":
        return Transcript(self.path, moment.place)
