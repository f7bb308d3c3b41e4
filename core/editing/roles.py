"""What each item is to the work in hand. Its role sets its value; its age only breaks ties."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from enum import Enum
from functools import cache, cached_property
from math import log2

from inspector.core.editing.names import definitions_of, names_of
from inspector.core.facts import (
    Command,
    FileEdit,
    FileRead,
    FileWrite,
    Listing,
    Search,
    Unchanged,
    UserWords,
)
from inspector.core.model import Context, Item, Kind, Section, facts_of
from inspector.core.runs import activities_of, outcome_of

_IN_HAND = 15  # rounds since a file's last edit
_RECENCY = 12  # rounds at which an item counts for about half as much as a new one
_NAME = re.compile(r"(?<!\w)[A-Za-z_]\w{3,80}")
_SPOKEN = (Kind.PROMPT, Kind.REPLY, Kind.THINKING, Kind.CALL)


class Role(Enum):
    """With what it costs to lose a token of it."""

    SUPERSEDED = 0.01  # a later read or run says the same, or more
    SUCCESS_LOG = 0.05
    FIXED_ERROR = 0.08
    THINKING = 0.1
    SEARCH = 0.2
    OUTPUT = 0.25
    EXPLORATION = 0.3  # a read of a file that was never edited
    CALL = 0.35
    FINISHED_FILE = 0.45
    REPLY = 0.6
    REPORT = 0.7  # what a subagent or a web page said, which is slow to get again
    FILE_IN_HAND = 1.0
    OPEN_ERROR = 1.5
    USERS_WORDS = 3.0


class Roles:
    def __init__(self, context: Context) -> None:
        self._items = context.items
        self._starts = [call.start for call in context.calls if call.end > call.start]
        self.places = {item.id: place for place, item in enumerate(context.items)}
        self._commands = {item.call_id: fact for item, fact in facts_of(self._items, Command)}
        self._roles = cache(lambda place: self._worked_out(self._items[place]))
        self._names = cache(lambda place: names_of(self._items[place]))
        self._definitions = cache(lambda place: definitions_of(self._items[place]))
        self._runs: defaultdict[object, list[Item]] = defaultdict(list)
        self._reads: defaultdict[str, list[tuple[Item, FileRead]]] = defaultdict(list)
        self._edits: defaultdict[str, list[tuple[Item, FileEdit | FileWrite]]] = defaultdict(list)
        for item in self._items:
            if item.kind is Kind.RESULT and (command := self.command_of(item)):
                self._runs[command].append(item)
            for fact in item.facts:
                if isinstance(fact, FileRead):
                    self._reads[fact.path].append((item, fact))
                elif isinstance(fact, FileEdit | FileWrite):
                    self._edits[fact.path].append((item, fact))

    def age(self, item: Item) -> int:
        """In rounds; the newest round's items have 0."""
        return len(self._starts) - bisect_right(self._starts, self.places[item.id])

    def weight(self, item: Item) -> float:
        """What it costs to lose a token of it."""
        return self.of(item).value * (0.3 + _RECENCY / (_RECENCY + self.age(item)))

    def names(self, item: Item) -> Counter[str]:
        return self._names(self.places[item.id])

    def definitions(self, item: Item) -> dict[str, int]:
        return self._definitions(self.places[item.id])

    def worth_of_names(self, item: Item) -> dict[str, float]:
        """A name counts for more if it is frequent, defined there, or taken up afterwards."""
        place, defined = self.places[item.id], self.definitions(item)
        return {
            name: log2(1 + count + (name in defined))
            * (2 if self.last_mentions.get(name.rpartition(".")[2], -1) > place else 1)
            for name, count in (dict.fromkeys(defined, 1) | self.names(item)).items()
        }

    def command_of(self, item: Item) -> Command | None:
        return self._commands.get(item.call_id)

    def previous_run(self, item: Item) -> Item | None:
        runs = self._runs.get(self.command_of(item), [])
        earlier = [run for run in runs if self.places[run.id] < self.places[item.id]]
        return earlier[-1] if earlier else None

    def later_edits(self, item: Item, path: str) -> list[FileEdit | FileWrite]:
        edits = self._edits.get(path, ())
        return [fact for other, fact in edits if self.places[other.id] > self.places[item.id]]

    def mentioned_after(self, item: Item) -> set[str]:
        place = self.places[item.id]
        return {name for name in names_in(item.text) if self.last_mentions.get(name, -1) > place}

    @cached_property
    def last_mentions(self) -> dict[str, int]:
        """The last place at which the user or the model used each name."""
        spoken = ((at, item) for at, item in enumerate(self._items) if item.kind in _SPOKEN)
        return {name: place for place, item in spoken for name in names_in(item.text)}

    @cached_property
    def pointed_to(self) -> set[str]:
        """The reads that a later "unchanged" answer stands on."""
        paths = {fact.path for _, fact in facts_of(self._items, Unchanged)}
        return {self._reads[path][-1][0].id for path in paths if self._reads.get(path)}

    def of(self, item: Item) -> Role:
        return self._roles(self.places[item.id])

    def _worked_out(self, item: Item) -> Role:
        if any(facts_of([item], UserWords)):
            return Role.USERS_WORDS
        if reads := [read for _, read in facts_of([item], FileRead)]:
            return max((self._of_read(item, read) for read in reads), key=lambda role: role.value)
        if item.kind is Kind.RESULT:
            return self._of_result(item)
        by_kind = {Kind.THINKING: Role.THINKING, Kind.CALL: Role.CALL, Kind.NOTICE: Role.OUTPUT}
        return by_kind.get(item.kind, Role.REPLY)

    def _of_read(self, item: Item, read: FileRead) -> Role:
        place, lines = self.places[item.id], set(read.lines)
        later = (new for other, new in self._reads[read.path] if self.places[other.id] > place)
        edits = self._edits.get(read.path)
        if any(new.whole or lines <= set(new.lines) for new in later) or any(
            isinstance(edit, FileWrite) and edit.content
            for edit in self.later_edits(item, read.path)
        ):
            return Role.SUPERSEDED
        if edits and self.age(edits[-1][0]) < _IN_HAND:
            return Role.FILE_IN_HAND
        return Role.FINISHED_FILE if edits else Role.EXPLORATION

    def _of_result(self, item: Item) -> Role:
        command = self.command_of(item)
        if command and self._runs[command][-1] is not item:
            return Role.SUPERSEDED
        if any(isinstance(fact, Search | Listing) for fact in item.facts):
            return Role.SEARCH
        if command and activities_of(command.line) and not self.has_failed(item):
            return Role.SUCCESS_LOG
        if self.has_failed(item):
            return Role.OPEN_ERROR if item.id in self._open_errors else Role.FIXED_ERROR
        return Role.OUTPUT if command or item.section is Section.TOOLS else Role.REPORT

    def has_failed(self, item: Item) -> bool:
        command = self.command_of(item)
        is_run = command and activities_of(command.line)
        outcome = outcome_of(item.text, item.failed) if is_run else None
        return not outcome.passed if outcome else item.failed

    @cached_property
    def _open_errors(self) -> set[str]:
        """The last word on each activity, and other failures of the last few rounds."""
        newest: dict[object, Item] = {}
        for item in self._items:
            command = self.command_of(item) if item.kind is Kind.RESULT else None
            activities = activities_of(command.line) if command else ()
            if activities or (item.kind is Kind.RESULT and self.age(item) < 3):
                newest |= dict.fromkeys(activities or [item.label], item)
        return {item.id for item in newest.values() if self.has_failed(item)}


def names_in(text: str) -> set[str]:
    return set(_NAME.findall(text))
