"""What a lesson's made-up agent does, as data, and playing it onto a stage."""

import re
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from inspector.demo import shop
from inspector.demo.stage import Stage
from inspector.learn.schema import Table

# The demo's project, without the flaw that the demo plants in it.
FILES = {**shop.FILES, "CLAUDE.md": shop.MEMORY.replace("ESLint", "Biome")}

_PLAIN_PATH = re.compile(r"(?:(?!\.git|\.+(?:/|$))[\w.-]{1,80}(?:/(?!$)|$)){1,8}", re.I | re.A)
# Each sort of event, with the keys that it may have beside its own.
_SORTS = {
    "user": (),
    "reply": (),
    "read": ("say",),
    "run": ("say", "output", "packages", "tests", "failure"),
    "edit": ("say", "old", "new"),
    "change": ("old", "new"),
    "compact": (),
    "pause": (),
    "rewind": (),
}


def _plain(name: str) -> str:
    """A lesson can come from anyone: it may not write outside its project, or configure git."""
    if not _PLAIN_PATH.fullmatch(name) or "\n" in name:
        raise ValueError(f"{name!r} is not a plain path inside the project, such as src/app.ts")
    return name


FileName = Annotated[str, AfterValidator(_plain)]
_Lines = Annotated[int, Field(ge=1, le=5_000)]
_Words = Annotated[str, Field(min_length=1)]


class Event(Table):
    user: _Words | None = None
    reply: _Words | None = None
    read: FileName | None = None
    run: _Words | None = None
    edit: FileName | None = None
    change: FileName | None = None  # by someone else
    compact: _Words | None = None  # the summary
    pause: Annotated[int, Field(ge=1, le=100_000)] | None = None  # minutes
    rewind: Annotated[int, Field(ge=1)] | None = None  # prompts
    say: str = ""
    output: str = ""
    packages: _Lines | None = None
    tests: _Lines | None = None
    failure: str = ""
    old: str = ""
    new: str = ""

    @model_validator(mode="after")
    def _is_of_one_sort(self) -> Self:
        sorts = [sort for sort in _SORTS if sort in self.model_fields_set]
        if len(sorts) != 1:
            raise ValueError(f"an event has exactly one of {', '.join(_SORTS)}")
        if others := self.model_fields_set - {sorts[0], *_SORTS[sorts[0]]}:
            raise ValueError(f"{min(others)} does not go with {sorts[0]}")
        if (self.edit or self.change) and not self.old:
            raise ValueError(f"{sorts[0]} needs old, the text to replace")
        return self

    @property
    def printed(self) -> str:
        logs = (
            self.output,
            shop.install_log(self.packages) if self.packages else "",
            shop.test_log(self.tests, self.failure) if self.tests else self.failure,
        )
        return "\n".join(filter(None, logs)) or "(no output)"


class DryRun:
    """Finds the events that could not be played, without touching the disk."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self._files, self._prompts = {**FILES, **files}, 0

    def take(self, event: Event) -> None:
        """Raises ValueError."""
        if not (self._prompts or event.user):
            raise ValueError("a scene begins with user, the first prompt")
        self._prompts += bool(event.user) - (event.rewind or 0)
        if self._prompts < 1:
            raise ValueError("rewind must leave the first prompt")
        if event.compact:
            self._prompts = 1
        if name := event.read or event.edit or event.change:
            if name not in self._files:
                raise ValueError(f"the project has no {name}; add it under [files]")
            if event.old not in self._files[name]:
                raise ValueError(f"{name} does not hold {event.old!r} by then")
            self._files[name] = self._files[name].replace(event.old, event.new, 1)


class Performance(Stage):
    def __init__(self, folder: Path, files: Mapping[str, str]) -> None:
        super().__init__(folder, {**FILES, **files})
        self.written_at = self.agent.time
        self._before_prompts: list[tuple[str | None, int]] = []

    def play(self, event: Event) -> None:
        agent, before = self.agent, [event.say] if event.say else []
        leaf = agent.leaf
        if event.user:
            self._before_prompts.append((leaf, agent.tokens))
            agent.user(event.user)
            if leaf is None:
                self.introduce()
        elif event.reply:
            agent.reply(event.reply)
        elif event.read:
            self.read(event.read, *before)
        elif event.run:
            agent.bash(event.run, event.printed, *before, failed=bool(event.failure))
        elif event.edit:
            self.edit(event.edit, event.old, event.new, *before)
        elif event.change:
            self.change(event.change, event.old, event.new)
        elif event.compact:
            self.compact(event.compact)
        elif event.pause:
            agent.pause(timedelta(minutes=event.pause))
        elif event.rewind:
            agent.rewind(*self._before_prompts[-event.rewind])
            del self._before_prompts[-event.rewind :]
        if agent.leaf != leaf and not event.rewind:
            self.written_at = agent.time
