"""What the parts of Codex's items mean."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from inspector.core import paths, shell
from inspector.core.clients.codex.outputs import printed
from inspector.core.clients.common import tools
from inspector.core.clients.common.entries import NOTICE, SUMMARY, Meaning
from inspector.core.facts import Command, Fact, FileWrite, MemoryFile
from inspector.core.loose import text_at, texts_at, value_at
from inspector.core.model import Fidelity, Json, Kind, Section
from inspector.core.wire.parts import Message, Part

LABELS = "internal_chat_message_metadata_passthrough"

_ENVIRONMENT = Meaning(Kind.NOTICE, Section.ENVIRONMENT, "Environment", is_standing=True)
_CHANGED_ENVIRONMENT = replace(_ENVIRONMENT, label="Change of environment")
_SKILLS = Meaning(Kind.NOTICE, Section.TOOLS, "Skill listing")
# By the label that the message gives the part; older versions have only the start of its text.
_KNOWN = (
    ("environments.", "<environment_context>", _ENVIRONMENT),
    ("exec.", "<command_sessions>", Meaning(Kind.NOTICE, Section.ENVIRONMENT)),
    ("host_skills.", "<skills_instructions>", _SKILLS),
    ("tools.", "<plugins_instructions>", Meaning(Kind.NOTICE, Section.TOOLS)),
    ("compaction.", "Another language model started", SUMMARY),
    ("generic.", ("<turn_aborted>", "<subagent_notification>", "<image name=", "</image>"), NOTICE),
    ("shell.", "<user_shell_command>", NOTICE),
)
_MEMORY = re.compile(
    r"# AGENTS\.md instructions(?: for ([^\n]+))?\n+<INSTRUCTIONS>\n(.*)</INSTRUCTIONS>", re.S
)
_MEMORY_BYTES = 32 * 1024 - 4  # the files share 32 KiB, and the cut can split a character
_ENCRYPTED_CHARACTERS_PER_TOKEN = 6  # base64 of text that has about 4.5 bytes a token


def of_message(item: Json, message: Message, folder: str) -> dict[int, Meaning]:
    if item.get("type") == "compaction":
        unseen = len(text_at(item, "encrypted_content")) // _ENCRYPTED_CHARACTERS_PER_TOKEN
        return {
            0: Meaning(
                Kind.SUMMARY,
                label="Summary (encrypted)",
                fidelity=Fidelity.OPAQUE,
                unseen_tokens=unseen,
                locked="it is encrypted",
            )
        }
    if item.get("type") == "reasoning" and item.get("encrypted_content"):
        return {0: Meaning(fidelity=Fidelity.OPAQUE)}
    labels, found = texts_at(item, LABELS, "content_item_kinds"), {}
    for index, part in enumerate(message.parts if message.role != "assistant" else ()):
        label = labels[index] if index < len(labels) else ""
        known = (
            m
            for prefix, start, m in _KNOWN
            if label.startswith(prefix) or part.text.startswith(start)
        )
        if memory := _MEMORY.match(part.text):
            found[index] = _memory(paths.normalise(memory[1] or folder), memory[2], folder)
        elif item.get("type") == "agent_message":
            found[index] = NOTICE
        elif meaning := next(known, None):
            # A later block holds only what changed, so it does not stand in for the first.
            is_change = meaning is _ENVIRONMENT and "<shell>" not in part.text
            found[index] = _CHANGED_ENVIRONMENT if is_change else meaning
    return found


def _memory(scope: str, text: str, folder: str) -> Meaning:
    """It joins the user's file and each from the repository's top down, and marks no seams."""
    is_cut = len(text.encode(errors="replace")) >= _MEMORY_BYTES
    fact = MemoryFile(f"{scope}/AGENTS.md", text, scope, is_cut=is_cut, is_joined=True)
    return Meaning(Kind.MEMORY, Section.MEMORY, paths.shorten(fact.path, folder), (fact,))


def of_exchange(
    call: Part, output: str, events: list[Json], folder: str
) -> tuple[Meaning, Meaning]:
    """Of a call and its result. `events` say what a script did while it ran."""
    body, failed = printed(output)
    if tools.purpose_of(call) or not events:
        command = tools.command_of(call, folder)
        is_shown = command and body is not None and not failed
        shown = (
            shell.shown_by(command.line, command.folder, body or "") if command and is_shown else ()
        )
        return Meaning(), Meaning(facts=shown, failed=failed)
    commands, facts, subjects = [], list[Fact](), []
    for event in events:
        facts += _changes(event.get("changes"), folder)
        if line := shell.line_of(texts_at(event, "command")):
            place = (
                paths.normalise(
                    re.sub(r"^file://(?:/(?=\w:))?", "", unquote(text_at(event, "cwd")))
                )
                or folder
            )
            commands.append(Command(line, place))
            text = text_at(event, "aggregated_output")
            # The script decides how much of a command's output the model sees.
            facts += (
                shell.shown_by(line, place, text)
                if not event.get("exit_code") and text and text in output
                else ()
            )
    subjects = [command.line for command in commands] or [
        paths.shorten(path, folder) for event in events for path in _paths(event)
    ]
    label = f"{call.name} {'; '.join(subjects)}" if subjects else ""
    is_retrieval = commands and all(shell.is_retrieval(command.line) for command in commands)
    section = Section.RETRIEVED if is_retrieval else None
    return Meaning(label=label, facts=tuple(commands)), Meaning(
        None, section, label, tuple(facts), failed=failed
    )


def _paths(event: Json) -> list[str]:
    return list(event["changes"]) if isinstance(event.get("changes"), dict) else []


def _changes(changes: Any, folder: str) -> Iterator[Fact]:
    for name, change in changes.items() if isinstance(changes, dict) else ():
        path = paths.normalise(name, folder)
        if value_at(change, "type") == "update":
            yield from tools.edits_in(path, text_at(change, "unified_diff"))
        else:
            yield FileWrite(
                path, text_at(change, "content") if value_at(change, "type") == "add" else ""
            )
