"""A summary made without a model. It quotes and lists; it never paraphrases."""

from collections.abc import Sequence

from inspector.core import paths
from inspector.core.facts import Command, FileEdit, FileRead, FileWrite, TodoList, UserWords
from inspector.core.model import Item, Kind, facts_of
from inspector.core.text import one_line

_INTRODUCTION = (
    "The earlier part of this conversation was compacted. This record of it quotes the user in "
    "full. Tool output is gone, so read a file again before relying on it."
)
_CONCLUSIONS, _CONCLUSION_LENGTH = 5, 600
_COMMANDS, _ERRORS, _FILES = 8, 5, 40


def summarise(items: Sequence[Item], project: str, evicted: frozenset[str] = frozenset()) -> str:
    """`items` are those that the summary replaces. What the user evicted stays out of it."""
    items = [item for item in items if item.id not in evicted or item.kind is Kind.RESULT]
    changed = [
        fact.path for item in items for fact in item.facts if isinstance(fact, FileEdit | FileWrite)
    ]
    read = [fact.path for _, fact in facts_of(items, FileRead) if fact.path not in changed]
    todos = [fact.text for _, fact in facts_of(items, TodoList)]
    earlier = [
        item.text.removeprefix(_INTRODUCTION).strip() for item in items if item.kind is Kind.SUMMARY
    ]
    words = [fact.text for _, fact in facts_of(items, UserWords)]
    commands = [one_line(fact.line, 120) for _, fact in facts_of(items, Command)]
    parts = {
        "From an earlier summary": earlier,
        "What the user said, word for word": [f"<user>\n{text}\n</user>" for text in words],
        "What the assistant last concluded": _bullets(_conclusions(items), _CONCLUSIONS),
        "To-do list": todos[-1:],
        "Files changed": _bullets([paths.shorten(path, project) for path in changed], None),
        "Files read": _bullets([paths.shorten(path, project) for path in read], _FILES),
        "Latest commands": _bullets(commands, _COMMANDS),
        "Errors not seen to be fixed": _bullets(_open_errors(items, evicted), _ERRORS),
    }
    sections = [f"## {title}\n" + "\n".join(lines) for title, lines in parts.items() if lines]
    return "\n\n".join([_INTRODUCTION, *sections])


def _bullets(lines: list[str], limit: int | None) -> list[str]:
    newest_first = list(dict.fromkeys(reversed(lines)))[:limit]
    return [f"- {line}" for line in reversed(newest_first)]


def _conclusions(items: Sequence[Item]) -> list[str]:
    """The reply with which each turn ended."""
    spoken = [item for item in items if item.kind in (Kind.REPLY, Kind.CALL, Kind.PROMPT)]
    return [
        one_line(item.text, _CONCLUSION_LENGTH)
        for item, following in zip(spoken, [*spoken[1:], None], strict=False)
        if item.kind is Kind.REPLY and (following is None or following.kind is Kind.PROMPT)
    ]


def _open_errors(items: Sequence[Item], evicted: frozenset[str]) -> list[str]:
    latest = {item.label: item for item in items if item.kind is Kind.RESULT}
    return [
        one_line(label, 80) + ("" if item.id in evicted else f": {one_line(item.text[-200:], 200)}")
        for label, item in latest.items()
        if item.failed
    ]
