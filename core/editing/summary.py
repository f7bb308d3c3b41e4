"""A summary made without a model. It quotes and lists; it never paraphrases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from inspector.core import language, paths
from inspector.core.editing import names
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.roles import Role, Roles
from inspector.core.facts import (
    Command,
    FileEdit,
    FileRead,
    FileWrite,
    Proposal,
    TodoList,
    UserWords,
)
from inspector.core.model import Item, Kind, facts_of
from inspector.core.runs import outcome_of
from inspector.core.text import one_line
from inspector.core.tokens.counter import guess_tokens

CAP = 6_000  # tokens
INTRODUCTION = (
    "The earlier part of this conversation was compacted. This record of it quotes the user. "
    "Tool output is gone, so read a file again before relying on it."
)

_QUOTED = re.compile(r"^<(user|pinned)>\n(.*?)\n</\1>$", re.S | re.M)
_DECISION = re.compile(
    r"\b(?:because|instead of|rather than|so that|decided|chose|opted|the (?:root )?cause|"
    r"the (?:problem|issue|bug|fix|reason) (?:is|was)|turns out)\b|因为|决定|原因|改用|而不是",
    re.I,
)
_CONCLUSION_LENGTH, _PASTED_END = 1_200, 1_500  # characters
_LATEST_COMMANDS = 12
_NAMES = "## Names that came up, to search for or read again (name:line where it is defined)"
_SHARE_FOR_NAMES = 0.15  # of what the summary replaces


class Part(Enum):
    """In the order in which they get room."""

    WORDS = "What the user said, word for word"
    PINS = "Pinned by the user"
    PLAN = "The plan"
    ERRORS = "Errors not seen to be fixed"
    CHANGED = "Files changed"
    RECENT = "Decisions and conclusions of the latest rounds"
    READ = "Files read"
    DECISIONS = "Decisions, with their reasons"
    EARLIER = "From an earlier summary"
    CONCLUSIONS = "What the assistant concluded"
    COMMANDS = "Latest commands"


_UNCAPPED = (Part.WORDS, Part.PINS)


@dataclass(frozen=True, slots=True)
class Summariser:
    roles: Roles
    project: str
    plan: Plan
    cap: int = CAP

    def summary(self, items: Sequence[Item], recent: int = 0) -> str:
        """`items` are those that it replaces. Replies younger than `recent` rounds stay whole.

        The user's words and the pins are kept even beyond the cap.
        """
        evicted = {key for key, how in self.plan.operations.items() if how is Operation.EVICT}
        items = [item for item in items if item.id not in evicted or item.kind is Kind.RESULT]
        entries = {part: list[str]() for part in Part}
        for part, text in self._entries(items, recent):
            entries[part].append(text)
        room, sections = self.cap - guess_tokens(INTRODUCTION), [INTRODUCTION]
        for part, texts in entries.items():
            kept, room = list[str](), room - 10
            for text in dict.fromkeys(reversed(texts)):
                if part in _UNCAPPED or guess_tokens(text) < room:
                    kept.append(text)
                    room -= guess_tokens(text) + 1
            sections += [f"## {part.value}\n" + "\n".join(reversed(kept))] if kept else []
        room = min(room, int(sum(guess_tokens(item.text) for item in items) * _SHARE_FOR_NAMES))
        sources = [item for item in items if item.id not in evicted]
        index = list(self._index(sources, "\n".join(sections), room))
        return "\n\n".join([*sections, *(["\n".join([_NAMES, *index])] if index else [])])

    def _index(self, items: Sequence[Item], said: str, room: int) -> Iterator[str]:
        """Each name once, under the item in which it matters most."""
        worth, homes = defaultdict[str, float](float), dict[str, tuple[float, Item]]()
        for item in items:
            weight = self.roles.weight(item) ** 0.5
            for name, count in self.roles.worth_of_names(item).items():
                worth[name] += weight * count
                if weight * count >= homes.get(name, (0,))[0]:
                    homes[name] = weight * count, item
        for name in said.split():
            worth.pop(name, None)
        lines = defaultdict[str, list[str]](list)
        for name in names.best_of(worth, room * 3 // 4):
            item = homes[name][1]
            place = one_line(item.label, 60) if item.call_id else item.kind
            lines[place].append(names.spelt([name], self.roles.definitions(item)))
        for place, spelt in lines.items():
            if (room := room - guess_tokens(line := f"- {place}: {' '.join(spelt)}")) > 0:
                yield line

    def _entries(self, items: Sequence[Item], recent: int) -> Iterator[tuple[Part, str]]:
        for item in items:
            yield from self._of_words(item)
            if item.kind is Kind.REPLY and self.roles.age(item) < recent:
                yield Part.RECENT, f"- {self._text(item)}"
            elif item.kind is Kind.REPLY:
                found = filter(_DECISION.search, language.prose_in(self._text(item)))
                yield from ((Part.DECISIONS, f"- {sentence}") for sentence in found)
            elif item.kind is Kind.RESULT and self.roles.of(item) is Role.OPEN_ERROR:
                outcome = outcome_of(self._text(item), failed=True)
                line = f": {one_line(outcome.line, 300)}" if outcome else ""
                yield Part.ERRORS, f"- {one_line(item.label, 100)}{line}"
        for item in _conclusions(items):
            if self.roles.age(item) >= recent:
                yield Part.CONCLUSIONS, f"- {one_line(self._text(item), _CONCLUSION_LENGTH)}"
        facts = (fact for item in items for fact in item.facts)
        plans = {type(fact): fact.text for fact in facts if isinstance(fact, Proposal | TodoList)}
        yield from ((Part.PLAN, text) for text in plans.values())
        changed = changed_files(items, self.project)
        read = (paths.shorten(fact.path, self.project) for _, fact in facts_of(items, FileRead))
        yield from ((Part.CHANGED, f"- {name}") for name in changed)
        yield from ((Part.READ, f"- {name}") for name in read if name not in changed)
        for _, command in list(facts_of(items, Command))[-_LATEST_COMMANDS:]:
            yield Part.COMMANDS, f"- {one_line(command.line, 160)}"

    def _of_words(self, item: Item) -> Iterator[tuple[Part, str]]:
        text, is_settled = self._text(item), self.plan.operations.get(item.id) is Operation.SETTLE
        said = [text if is_settled else words.text for _, words in facts_of([item], UserWords)]
        yield from ((Part.WORDS, quote("user", _without_pasted(words))) for words in said)
        for pin in self.plan.pins:
            if pin in item.text and not any(pin in _without_pasted(words) for words in said):
                yield Part.PINS, quote("pinned", pin)
        if item.kind is Kind.SUMMARY:
            for tag, quoted in _QUOTED.findall(text):
                yield Part.WORDS if tag == "user" else Part.PINS, quote(tag, quoted)
            rest = _QUOTED.sub("", text.replace(INTRODUCTION, "")).partition(_NAMES)[0]
            for line in filter(str.strip, rest.split("\n")):
                # Instructions from before an agent's own compaction live on only in its summary.
                is_rule = not text.startswith(INTRODUCTION) and language.instructions_in(line)
                if not line.startswith("## "):
                    yield (
                        (Part.WORDS, quote("user", line.strip()))
                        if is_rule
                        else (Part.EARLIER, line)
                    )

    def _text(self, item: Item) -> str:
        return self.plan.stubs.get(item.id, item.text)


def changed_files(items: Sequence[Item], project: str) -> list[str]:
    changes = (f for item in items for f in item.facts if isinstance(f, FileEdit | FileWrite))
    return list(dict.fromkeys(paths.shorten(change.path, project) for change in changes))


def quote(tag: str, text: str) -> str:
    return f"<{tag}>\n{text}\n</{tag}>"


def _without_pasted(words: str) -> str:
    """Of a very long prompt, the middle keeps only its instructions."""
    if len(words) <= 2 * language.LONGEST_PROMPT:
        return words
    start, end = words[: language.LONGEST_PROMPT], words[-_PASTED_END:]
    found = filter(language.is_instruction, language.prose_in(words))
    rules = [rule for rule in dict.fromkeys(found) if rule not in start and rule not in end]
    return "\n".join(
        [start, "[… pasted text left out, apart from these lines …]", *rules, "[…]", end]
    )


def _conclusions(items: Sequence[Item]) -> list[Item]:
    """The reply with which each turn ended."""
    spoken = [item for item in items if item.kind in (Kind.REPLY, Kind.CALL, Kind.PROMPT)]
    return [
        item
        for item, following in zip(spoken, [*spoken[1:], None], strict=False)
        if item.kind is Kind.REPLY and (following is None or following.kind is Kind.PROMPT)
    ]
