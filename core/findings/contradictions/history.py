"""What the session did and saw: its commands with their output, and the files that it read."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from inspector.core import paths
from inspector.core.facts import Command, FileEdit, FileRead, FileWrite, GitSnapshot, Listing
from inspector.core.findings.contradictions.conflict import Side
from inspector.core.findings.contradictions.vocabulary import deeds, projects, word_set
from inspector.core.model import Context, Item, Kind
from inspector.core.runs import Activity, activity_of, only_looks, unwrapped
from inspector.core.shell import Invocation, invocations
from inspector.core.text import one_line

LINES = 200  # of a file, an output or a listing
PROSE = (".md", ".rst", ".txt", ".lock")
_SHORT_SOURCE = 40  # lines; the numbers in a longer file of code are about anything
_FOREIGN = word_set(projects.FOREIGN_FOLDERS)
_LONGEST_OUTPUT = 6_000
_CHECKS = (Activity.TEST, Activity.BUILD, Activity.LINT, Activity.TYPECHECK)
_PROBES = word_set(deeds.PROBES)


class Step(NamedTuple):
    place: int
    call: Item
    command: Command
    result: Item | None = None

    @property
    def output(self) -> str:
        text = self.result.text[:_LONGEST_OUTPUT] if self.result else ""
        return "" if len(text) < 50 and "no output" in text.lower() else text  # a client's wording

    def showing(self, line: str) -> Side:
        if not line:
            return Side("the agent", "found nothing with", self.command.line, self.call, self.place)
        return Side(f"`{one_line(self.command.line, 50)}`", "shows", line, self.result, self.place)


class Sighting(NamedTuple):
    place: int
    item: Item
    fact: FileRead | Listing | GitSnapshot


class Edit(NamedTuple):
    place: int
    item: Item
    fact: FileEdit | FileWrite


class History:
    def __init__(self, context: Context) -> None:
        self.folder, self._items = context.folder, context.items
        self.steps: list[Step] = []
        self.sightings: list[Sighting] = []
        self.edits: list[Edit] = []
        waiting: dict[str | None, int] = {}
        for place, item in enumerate(context.items):
            if item.kind is Kind.RESULT and item.call_id in waiting and not item.evicted:
                at = waiting.pop(item.call_id)
                self.steps[at] = Step(*self.steps[at][:3], item)
            for fact in item.facts:
                if isinstance(fact, Command):
                    waiting[item.call_id] = len(self.steps)
                    self.steps.append(Step(place, item, fact))
                elif isinstance(fact, FileEdit | FileWrite):
                    self.edits.append(Edit(place, item, fact))
                elif isinstance(fact, FileRead | Listing | GitSnapshot) and not item.evicted:
                    self.sightings.append(Sighting(place, item, fact))
        self._step_places = [step.place for step in self.steps]
        self._edit_places = [edit.place for edit in self.edits]

    def name_of(self, path: str) -> str:
        return paths.shorten(path, self.folder)

    @cached_property
    def configuration(self) -> list[tuple[int, Item, FileRead, str]]:
        """The newest read of each file that could hold settings, with its place and name."""
        reads = {
            fact.path: (place, item, fact, self.name_of(fact.path))
            for place, item, fact in self.sightings[-100:]
            if isinstance(fact, FileRead)
        }
        return [found for found in reads.values() if _holds_settings(*found[2:])]

    def listings(self) -> list[tuple[int, Item, Listing]]:
        newest = self.sightings[-200:]
        return [(place, item, fact) for place, item, fact in newest if isinstance(fact, Listing)]

    def ends_a_turn(self, place: int) -> bool:
        return all(item.kind is not Kind.CALL for item in self._items[place + 1 : place + 2])

    def steps_before(self, place: int, limit: int) -> list[Step]:
        """The nearest first."""
        end = bisect_left(self._step_places, place)
        return self.steps[max(0, end - limit) : end][::-1]

    def steps_after(self, place: int, limit: int) -> list[Step]:
        start = bisect_right(self._step_places, place)
        return self.steps[start : start + limit]

    def is_edited_between(self, start: int, end: int) -> bool:
        return bisect_right(self._edit_places, start) < bisect_left(self._edit_places, end)

    def steps_while_unchanged(self, place: int, limit: int) -> Iterator[Step]:
        """The steps after `place`, up to the first that could have changed the project."""
        for step in self.steps_after(place, limit):
            if self.is_edited_between(place, step.place) or changes_things(step.command.line):
                return
            yield step


def is_foreign(name: str) -> bool:
    """Whether a file, by its path in the project, says nothing about the project."""
    return name.startswith("/") or not _FOREIGN.isdisjoint(name.split("/")[:-1])


def _holds_settings(read: FileRead, name: str) -> bool:
    if is_foreign(name) or name.endswith((".md", ".lock", "lock.json")):
        return False
    return len(read.lines) <= _SHORT_SOURCE or bool(re.search(projects.CONFIGURATION, name))


@lru_cache(maxsize=4096)
def changes_things(line: str) -> bool:
    return not all(map(_is_harmless, invocations(line)))


def writes_to(run: Invocation) -> list[str]:
    """The files that the command's output is redirected to."""
    pairs = zip(run.words, run.words[1:], strict=False)
    return [name for sign, name in pairs if sign in (">", ">>") and not name.startswith("/dev/")]


def _is_harmless(run: Invocation) -> bool:
    if writes_to(run):
        return False
    words = unwrapped(run)
    if only_looks(run) or words[:2] == ("sed", "-n") or activity_of(run) in _CHECKS:
        return True
    if words[0] in ("psql", "mysql", "sqlite3", "mongosh", "redis-cli"):
        return not re.search(deeds.WRITING_SQL, " ".join(words))
    sets_version = words[1:2] == ("version",) and any(word[:1] != "-" for word in words[2:3])
    return not sets_version and any(_is_probe(word) for word in words[:5])


def _is_probe(word: str) -> bool:
    return (
        word in _PROBES
        or word.endswith((":status", ":list"))
        or word.startswith(("get-", "list-", "describe-"))
    )
