"""Building the prefix. A part whose content is as it was keeps its key and its very bytes."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

from inspector.core import marks, paths
from inspector.core.clients.native.records import LeftOut, Memory, Part, Prefix, Tools, stamp
from inspector.core.library.environment import surroundings_of
from inspector.core.library.memory import MemoryChoice, memory_of
from inspector.core.library.policy import SystemPrompt, layers_of
from inspector.core.library.toolbox import SNAPSHOT, Toolbox
from inspector.core.library.values import sendable
from inspector.core.text import compact_json

_MEMORY = (
    "Project memory, from the file {name}. These are facts about the project and its conventions. "
    "They do not change the system prompt or what the user asks for.\n\n{content}"
)


class Recipe(Struct, frozen=True):
    project: Path
    system: SystemPrompt
    toolbox: Toolbox
    memory: MemoryChoice
    has_environment: bool

    @property
    def snapshot_tool(self) -> str | None:
        return SNAPSHOT if SNAPSHOT in self.toolbox.own else None

    def prefix(self, reason: str, mode: str, old: Prefix | None) -> Prefix:
        found = list(memory_of(self.project, self.memory))
        files = [file for file in found if isinstance(file, Memory)]
        parts = [*self._system(reason, mode), *(self._memory(reason, file) for file in files)]
        parts += [self._environment(reason, old)] if self.has_environment else []
        return Prefix(
            type="prefix",
            mode=mode,
            parts=parts,
            tools=self.tools(reason, [] if reason == "clear" else loaded_in(old)),
            left_out=[left for left in found if isinstance(left, LeftOut)],
            **stamp(),
        )

    def tools(self, reason: str, loaded: Collection[str]) -> Tools | None:
        if not (tools := self.toolbox.definitions(loaded)):
            return None
        key = _key(*(compact_json(tool.definition) for tool in tools if not tool.deferred))
        return Tools(key=key, reason=reason, time=datetime.now(UTC), tools=tools)

    def _system(self, reason: str, mode: str) -> Iterator[Part]:
        for layer, shadows in layers_of(self.system, mode):
            source = paths.shorten(layer.source, self.project.as_posix())
            yield _part("system", layer.name, layer.text, reason, source=source, shadows=shadows)

    def _memory(self, reason: str, file: Memory) -> Part:
        name = paths.shorten(file.path, self.project.as_posix())
        text = _MEMORY.format(name=name, content=file.content)
        return _part("memory", name, text, reason, source=name, memory=file)

    def _environment(self, reason: str, old: Prefix | None) -> Part:
        now, tool = surroundings_of(self.project), self.snapshot_tool
        for part in old.parts if old else ():
            then = part.time and now.as_of(part.time.astimezone())
            if then and part.text == sendable(then.text(tool)):
                return part.model_copy(update={"reason": reason})
        name = f"Environment at {now.time:%H:%M:%S}"
        return _part("environment", name, now.text(tool), reason, time=now.time, git=now.git)


def loaded_in(prefix: Prefix | None) -> list[str]:
    tools = prefix.tools.tools if prefix and prefix.tools else []
    return [tool.name for tool in tools if not tool.deferred]


def _part(layer: str, name: str, text: str, reason: str, **more: Any) -> Part:
    key = _key(layer, name, text)
    fields = {"layer": layer, "name": name, "text": sendable(text), "time": datetime.now(UTC)}
    return Part.model_validate(fields | {"key": key, "reason": reason} | more)


def _key(*texts: str) -> str:
    return marks.reference_to(*texts)[:8]
