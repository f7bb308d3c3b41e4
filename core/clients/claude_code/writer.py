"""Writes a made-up session in Claude Code's format, for the demo, tests and benchmarks."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from inspector.core.clients.claude_code.wording import wrap
from inspector.core.model import Json
from inspector.core.tokens.counter import count_tokens
from inspector.core.tokens.families import family_of
from inspector.core.wire.anthropic import as_blocks, block_text, text_block

_CACHE_LIFE = timedelta(minutes=5)


class SessionWriter:
    """Each method appends rows. Usage follows a simple model of what the rows would cost."""

    def __init__(
        self,
        path: Path,
        folder: str,
        version: str = "2.1.285",
        model: str = "claude-opus-4-6",
        unlogged: int = 3_000,
        count: Callable[[str], int] = count_tokens,
    ) -> None:
        self.path, self.folder, self.version, self.model = path, folder, version, model
        self.time = datetime(2026, 11, 3, 9, 30, tzinfo=UTC)
        self.envelope: Json = {}  # further fields for every row
        self.leaf: str | None = None
        self.tokens = self._fixed = unlogged
        self._count = count
        self._cached = self._rows = self.calls = 0

    def record(self, record: Json) -> None:
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(record, separators=(",", ":")) + "\n")

    def row(self, kind: str, **fields: Any) -> str:
        self._rows += 1
        self.time += timedelta(seconds=4)
        uuid = str(uuid5(NAMESPACE_OID, f"{self.path.stem}:{self._rows}"))
        envelope = {
            "parentUuid": self.leaf,
            "isSidechain": False,
            "type": kind,
            "uuid": uuid,
            "timestamp": self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "cwd": self.folder,
            "sessionId": self.path.stem,
            "version": self.version,
        }
        self.record(envelope | self.envelope | fields)
        self.leaf = uuid
        return uuid

    def size(self, content: str | list[Json]) -> int:
        family, total = family_of(self.model), 0.0
        for block in as_blocks(content):
            total += self._count(block_text(block)) * family.scale
            if block["type"] == "tool_use":
                total += family.per_call + family.per_parameter * len(block["input"])
            else:
                total += family.per_result if block["type"] == "tool_result" else 3
        return round(total)

    def user(self, content: str | list[Json], **fields: Any) -> str:
        self.tokens += self.size(content)
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def attach(self, payload: Json, text: str, role: str = "user") -> str:
        self.tokens += self.size(wrap(text))
        rendered = [{"content": wrap(text)}]
        return self.row("attachment", attachment=payload, rendered=rendered, renderedRole=role)

    def preamble(self, system: str, tools: list[Json]) -> None:
        size = self.size("\n".join([system, *(json.dumps(tool) for tool in tools)]))
        self.tokens, self._fixed = self.tokens + size, self._fixed + size
        listed = [{"name": tool["name"], "schema": tool} for tool in tools]
        payload = {"type": "prompt_snapshot", "systemPrompt": [system], "tools": listed}
        self.row("attachment", attachment=payload)

    def memory(self, files: dict[str, str]) -> str:
        listed = [
            {"path": f"{self.folder}/{name}", "type": "Project", "content": text.strip()}
            for name, text in files.items()
        ]
        text = "\n\n".join(f"Contents of {file['path']}:\n\n{file['content']}" for file in listed)
        return self.attach({"type": "instructions", "files": listed}, text)

    def git_status(self, branch: str, head: str, status: str = "(clean)") -> str:
        text = f"Current branch: {branch}\n\nStatus:\n{status}\n\nRecent commits:\n{head}"
        return self.attach({"type": "session_context", "context": {"gitStatus": text}}, text)

    def reply(self, *parts: str | Json) -> list[str]:
        """One model call, stored as one row for each block."""
        blocks = [text_block(part) if isinstance(part, str) else part for part in parts]
        usage = {
            "input_tokens": 3,
            "cache_read_input_tokens": self._cached,
            "cache_creation_input_tokens": self.tokens - self._cached - 3,
            "output_tokens": self.size(blocks),
        }
        message = {"id": f"msg_{self._rows}", "role": "assistant", "model": self.model}
        self.calls += 1
        self._cached, self.tokens = self.tokens - 3, self.tokens + usage["output_tokens"]
        return [
            self.row("assistant", message=message | {"content": [block], "usage": usage})
            for block in blocks
        ]

    def result(self, call: str, text: str, failed: bool = False, **fields: Any) -> str:
        block = {"type": "tool_result", "tool_use_id": call, "content": text}
        return self.user([block | {"is_error": True} if failed else block], **fields)

    def tool(
        self, name: str, arguments: Json, text: str, *before: str | Json, **fields: Any
    ) -> str:
        """A reply that ends in one tool call, and its result. Returns the call's id."""
        call = f"toolu_{self._rows}"
        self.reply(*before, {"type": "tool_use", "id": call, "name": name, "input": arguments})
        self.result(call, text, **fields)
        return call

    def bash(self, command: str, output: str, *before: str | Json, **fields: Any) -> str:
        return self.tool("Bash", {"command": command}, output, *before, **fields)

    def read(self, name: str, text: str, *before: str | Json, span: range | None = None) -> str:
        lines, path = text.split("\n"), f"{self.folder}/{name}"
        span = span or range(1, len(lines) + 1)
        shown = lines[span.start - 1 : span.stop - 1]
        file = {
            "filePath": path,
            "content": "\n".join(shown),
            "startLine": span.start,
            "numLines": len(shown),
            "totalLines": len(lines),
        }
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(shown, span.start))
        details = {"type": "text", "file": file}
        return self.tool("Read", {"file_path": path}, numbered, *before, toolUseResult=details)

    def edit(self, name: str, old: str, new: str, *before: str | Json) -> str:
        arguments = {"file_path": f"{self.folder}/{name}", "old_string": old, "new_string": new}
        return self.tool("Edit", arguments, f"Updated {name}.", *before)

    def pause(self, span: timedelta) -> None:
        self.time += span
        self._cached *= span <= _CACHE_LIFE

    def rewind(self, leaf: str | None, tokens: int) -> None:
        """To where `leaf` and `tokens` once stood. What came since stays in the file."""
        self.leaf, self.tokens, self._cached = leaf, tokens, min(self._cached, tokens)

    def compact(
        self, summary: str, trigger: str = "auto", preserved: list[str] | None = None
    ) -> None:
        metadata: Json = {"trigger": trigger, "preTokens": self.tokens}
        if preserved:
            anchor = str(uuid5(NAMESPACE_OID, f"{self.path.stem}:{self._rows + 2}"))
            metadata["preservedMessages"] = {"anchorUuid": anchor, "uuids": preserved}
        links = {"parentUuid": None, "logicalParentUuid": self.leaf}
        self.row("system", subtype="compact_boundary", compactMetadata=metadata, **links)
        self.tokens, self._cached = self._fixed, 0
        self.user(summary, isCompactSummary=True)
