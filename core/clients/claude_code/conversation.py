"""One context as Claude Code holds it. Nothing in it changes when the file grows."""

from typing import TYPE_CHECKING

from msgspec import Struct

from inspector.core.clients.claude_code import storage
from inspector.core.clients.claude_code.messages import messages_of
from inspector.core.clients.claude_code.preamble import preamble_of
from inspector.core.clients.claude_code.records import SYNTHETIC, Row
from inspector.core.clients.claude_code.request_log import RequestLog
from inspector.core.clients.claude_code.rounds import Round
from inspector.core.clients.claude_code.state import STORES_PROMPTS, State
from inspector.core.clients.claude_code.tools import SUBAGENT_TOOLS
from inspector.core.clients.claude_code.wording import wrap
from inspector.core.clients.common.memory import READ_FROM_DISK
from inspector.core.errors import InspectorError
from inspector.core.jsonl import Bookmark, decode, open_lines
from inspector.core.loose import text_at, value_at
from inspector.core.model import Item, Source
from inspector.core.wire.anthropic import as_blocks, block_text
from inspector.core.wire.request import Request

if TYPE_CHECKING:
    from inspector.core.clients.base import Editor

_MEMORY_HEADING = "As you answer the user's questions [wording not stored; files read from disk]"


class Head(Struct, frozen=True):
    """What the start of the file tells."""

    folder: str = ""
    is_subagent: bool = False
    rows: tuple[Row, ...] = ()  # through the first reply


class Conversation(Struct, frozen=True, eq=False):
    source: Source
    bookmark: Bookmark
    head: Head
    chain: tuple[Row, ...]
    leaf: str | None
    before: State  # what the context inherits from before a compaction
    rounds: tuple[Round, ...]
    log: RequestLog
    inferred: tuple[Item, ...] = ()
    is_unused_fork: bool = False
    skipped_lines: int = 0

    @property
    def state(self) -> State:
        return self.rounds[-1].state

    @property
    def root(self) -> Row | None:
        return self.chain[0] if self.chain else None

    def rows(self) -> list[Row]:
        """Those of the chain, and those that hang off it."""
        return [*self.chain, *(row for round_ in self.rounds for row in round_.beside)]

    def next_request(self, draft: str | None = None) -> Request:
        return self._request(self.rounds, self.state, draft)

    def last_request(self) -> Request | None:
        for number in range(len(self.rounds) - 1, 0, -1):
            round_ = self.rounds[number]
            if text_at(round_.reply[0].raw, "message", "model") != SYNTHETIC:
                state = self.rounds[number - 1].state.after(round_.reply[-1], number)
                return None if round_.preserved else self._request(self.rounds[:number], state)
        return None

    def _request(
        self, rounds: tuple[Round, ...], state: State, draft: str | None = None
    ) -> Request:
        texts = [item.text for item in self.inferred]
        memory = wrap("\n\n".join([_MEMORY_HEADING, *texts])) if texts else None
        messages, confirmed = messages_of(rounds, state, draft, self.is_unused_fork, memory), 0
        if not state.switched:
            messages, confirmed = self.log.reconcile(state.request, messages)
        preamble = preamble_of(state, self.log)
        parameters = {} if state.switched else self.log.parameters_of(state.request)
        body = {**parameters, "model": state.model}
        body |= {"system": preamble.system} if preamble.system else {}
        body |= {"tools": preamble.tools} if preamble.tools else {}
        notes = list(self.unknowns())
        if confirmed:
            notes.insert(
                0, f"The client's request log confirms {confirmed} of {len(messages)} messages."
            )
        notes.append("Cache markers, metadata and the billing header are left out.")
        return Request({**body, "messages": messages}, tuple(notes))

    def unknowns(self) -> tuple[str, ...]:
        state, said = self.state, []
        if state.version < STORES_PROMPTS:
            version = ".".join(map(str, state.version))
            said.append(
                f"Claude Code {version} does not store its system prompt, tools, git status, "
                "memory files or the wording of its reminders; they count as unlogged."
            )
        elif not preamble_of(state, self.log).tools:
            said.append("The file does not hold the tool definitions; they count as unlogged.")
        if self.inferred:
            said.append(READ_FROM_DISK)
        if state.switched:
            said.append("The model was switched, so its options, prompt and tools may change.")
        if self.root and self.root.is_boundary and all(r.preserved for r in self.rounds[1:]):
            said.append("After a compaction the client adds memory, git status and listings again.")
        if self.is_unused_fork:
            said.append("A resumed session gets your default model, unless you give --model.")
        said.append("Hook output, reminders and a rewind are written only with the next prompt.")
        return tuple(said)

    def subagent(self, call_id: str) -> Source | None:
        round_ = next((found for found in self.rounds if call_id in found.calls), None)
        if round_ is None or round_.calls[call_id].get("name") not in SUBAGENT_TOOLS:
            return None
        answers = (r for r in round_.turn if any(b.get("tool_use_id") == call_id for b in r.blocks))
        agent = next((text_at(row.raw, "toolUseResult", "agentId") for row in answers), "")
        path = self.source.path
        if file := storage.subagent_file(path, self._ancestors(), call_id, agent):
            return Source(file)
        return self._inline_subagent(round_, text_at(round_.calls[call_id], "input", "prompt"))

    def _ancestors(self) -> list[str]:
        with open_lines(self.source.path) as file:
            marks = file.backward(holding=b'"forkOf"')
            return [text_at(decode(line), "forkOf") for _, line in marks]

    def _inline_subagent(self, round_: Round, prompt: str) -> Source | None:
        """Version 1 keeps subagents in the session's own file, each under a root of its own."""
        with open_lines(self.source.path) as file:
            for _, line in file.forward(round_.reply[0].offset):
                record = decode(line) or {}
                if record.get("isSidechain") and not record.get("parentUuid"):
                    content = value_at(record, "message", "content")
                    if prompt in map(block_text, as_blocks(content)):
                        return Source(self.source.path, text_at(record, "uuid"))
        return None

    def editor(self) -> Editor:
        from inspector.core.clients.claude_code.fork import ForkEditor
        from inspector.core.clients.common.forking import SUBAGENT

        if self.head.is_subagent or self.source.thread:
            raise InspectorError(SUBAGENT)
        return ForkEditor(self)
