"""What the session did and saw: its commands with their output, and the files that it read."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from inspector.core import paths
from inspector.core.facts import Command, FileEdit, FileRead, FileWrite, GitSnapshot, Listing
from inspector.core.findings.contradictions.conflict import Side
from inspector.core.findings.contradictions.vocabulary import deeds, word_set
from inspector.core.model import Context, Item, Kind
from inspector.core.runs import Activity, activity_of, only_looks, unwrapped
from inspector.core.shell import Invocation, invocations
from inspector.core.text import one_line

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
        return self.result.text[:_LONGEST_OUTPUT] if self.result else ""

    def showing(self, line: str) -> Side:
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
        self.folder = context.folder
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
    return any(word in _PROBES or word.endswith(":status") for word in words[:4])
