"""What an attachment is sent as. From 2.1.270 the row says; before, only its payload is stored."""

from typing import Any

from msgspec import Struct

from inspector.core.clients.claude_code.records import Row
from inspector.core.clients.claude_code.state import STORES_PROMPTS
from inspector.core.loose import count_at, list_at, text_at, texts_at, value_at
from inspector.core.model import Fidelity, Json
from inspector.core.text import compact_json
from inspector.core.wire.anthropic import as_blocks, block_text, text_block

OPEN, CLOSE = "<system-reminder>\n", "\n</system-reminder>"

# Payloads whose surrounding instructions the client does not store, with a guess at their tokens.
# The ledger corrects the guess at the next call.
_UNSTORED = {
    "task_reminder": 130,
    "todo_reminder": 90,
    "deferred_tools_delta": 50,
    "mcp_instructions_delta": 25,
    "diagnostics": 20,
    "edited_text_file": 70,
    "queued_command": 30,
    "opened_file_in_ide": 25,
    "selected_lines_in_ide": 30,
    "compact_file_reference": 35,
    "date_change": 25,
    "invoked_skills": 25,
    "plan_file_reference": 40,
    "plan_mode_exit": 50,
}
_WHOLLY_UNSTORED = {"plan_mode": 300, "plan_mode_reentry": 250, "auto_mode": 150}
_UNSTORED_NOTE = "[wording that the session file does not store]"
_PRINTING_HOOKS = ("SessionStart", "UserPromptSubmit")


class Wording(Struct, frozen=True):
    blocks: list[Json]
    fidelity: Fidelity = Fidelity.EXACT
    unseen_tokens: int = 0


def wrap(text: str) -> str:
    return f"{OPEN}{text}{CLOSE}"


def unwrap(text: str) -> str:
    return text[len(OPEN) : -len(CLOSE)] if text.startswith(OPEN) and text.endswith(CLOSE) else text


def wording_of(row: Row) -> Wording | None:
    """None if the attachment is not sent."""
    if "rendered" in row.raw or row.version >= STORES_PROMPTS:
        entries = list_at(row.raw, "rendered")
        blocks = [block for entry in entries for block in as_blocks(value_at(entry, "content"))]
        return Wording(blocks) if blocks else None
    kind, payload = row.attachment_type, row.raw.get("attachment")
    if texts := _framed(kind, payload):
        return Wording([text_block(wrap(text)) for text in texts])
    if kind in _WHOLLY_UNSTORED:
        return Wording([text_block(wrap(_UNSTORED_NOTE))], Fidelity.OPAQUE, _WHOLLY_UNSTORED[kind])
    if kind in _UNSTORED:
        text = "\n".join(filter(None, [_UNSTORED_NOTE, *_contents(payload)]))
        return Wording([text_block(wrap(text))], Fidelity.PARTIAL, _UNSTORED[kind])
    return None


def _framed(kind: str, payload: Any) -> list[str]:
    """Payloads that are sent under a fixed heading and nothing else."""
    content, hook = text_at(payload, "content"), text_at(payload, "hookName")
    match kind:
        case "skill_listing" if content:
            return [f"The following skills are available for use with the Skill tool:\n\n{content}"]
        case "agent_listing_delta" if lines := texts_at(payload, "addedLines"):
            return ["\n".join(["Available agent types for the Agent tool:", *lines])]
        case "total_tokens_reminder":
            return [text_at(payload, "text")]
        case "nested_memory":
            text = text_at(payload, "content", "content")
            return [f"Contents of {text_at(payload, 'path')}:\n\n{text}"]
        case "hook_success" if content and text_at(payload, "hookEvent") in _PRINTING_HOOKS:
            return [f"{hook} hook success: {content}"]
        case "hook_additional_context" if lines := texts_at(payload, "content"):
            return [f"{hook} hook additional context: " + "\n".join(lines)]
        case "file":
            file = value_at(payload, "content", "file")
            start = count_at(file, "startLine") or 1
            rows = enumerate(text_at(file, "content").split("\n"), start)
            numbered = "\n".join(f"{number}\t{line}" for number, line in rows)
            return _as_tool_use("Read", {"file_path": text_at(payload, "filename")}, numbered)
        case "directory":
            path = text_at(payload, "path")
            arguments = {"command": f"ls {path}", "description": f"Lists files in {path}"}
            return _as_tool_use("Bash", arguments, content)
    return []


def _as_tool_use(tool: str, arguments: Json, result: str) -> list[str]:
    return [
        f"Called the {tool} tool with the following input: {compact_json(arguments)}",
        f"Result of calling the {tool} tool:\n{result}",
    ]


def _contents(payload: Any) -> list[str]:
    """The parts of a payload that its wording quotes."""
    keys = ("filename", "newDate", "snippet", "content", "planContent")
    texts = [text_at(payload, key) for key in keys]
    texts += map(block_text, as_blocks(value_at(payload, "prompt")))
    texts += texts_at(payload, "addedLines") + texts_at(payload, "addedBlocks")
    texts += [text_at(skill, "content") for skill in list_at(payload, "skills")]
    texts += [
        f"[{text_at(task, 'status')}] {text_at(task, 'subject') or text_at(task, 'content')}"
        for task in list_at(payload, "content")
    ]
    for file in list_at(payload, "files"):
        texts += [text_at(problem, "message") for problem in list_at(file, "diagnostics")]
    return texts
