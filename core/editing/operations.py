"""The text that each operation makes of an item."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from inspector.core import marks, paths, reducers
from inspector.core.editing import names
from inspector.core.editing.plan import Operation, Plan
from inspector.core.editing.roles import Roles
from inspector.core.errors import InspectorError
from inspector.core.facts import FileEdit, FileRead, MemoryFile, Search, UserWords
from inspector.core.model import Finding, Item, Kind, Section, facts_of
from inspector.core.session import Snapshot
from inspector.core.text import one_line, split_lines
from inspector.core.workspace.files import Workspace

LIMIT = 600  # tokens that trimming and extracting leave, unless told otherwise

_DONE = {
    Operation.TRIM: "its start and end",
    Operation.EXTRACT: "its failures, counts and first hits",
    Operation.DIFF: "what changed since the run before",
    Operation.NARROW: "the lines that were edited or referred to",
    Operation.OUTLINE: "the names in it, with the lines of definitions",
}
_NOTHING = {
    Operation.TRIM: "it is within the limit",
    Operation.EXTRACT: "it is in no form that can be extracted from",
    Operation.DIFF: "it has too little in common with the run before",
    Operation.NARROW: "too much of it was edited or referred to, or nothing was",
    Operation.OUTLINE: "it has no paths or identifiers",
}


class ObstacleError(InspectorError):
    """Its text completes "It cannot be done: …"."""


class Workbench:
    def __init__(self, snapshot: Snapshot, workspace: Workspace | None = None) -> None:
        """Only refreshing needs a workspace."""
        self.snapshot, self._workspace = snapshot, workspace or Workspace("")
        self.items = {item.id: item for item in snapshot.context.items}

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.snapshot.context)

    def apply(
        self, plan: Plan, operation: Operation, ids: Iterable[str], limit: int = LIMIT
    ) -> Plan:
        """Raises InspectorError, with the reason, if one of them does not allow it."""
        for identity in ids:
            item = self.item(identity)
            try:
                self.check_free(plan, item)
                plan = plan.changing({identity: (operation, self.text(operation, item, limit))})
                if operation is Operation.DIFF and self._base_of(item).id in plan.stubs:
                    raise ObstacleError("the plan changes the run before it")
            except ObstacleError as obstacle:
                name = one_line(item.label, 40)
                raise InspectorError(f"Cannot {operation} “{name}”: {obstacle}.") from None
        return plan

    def item(self, identity: str) -> Item:
        if identity not in self.items:
            raise InspectorError(
                f"The context has no item {identity!r}; `report --json` lists them."
            )
        return self.items[identity]

    def check_free(self, plan: Plan, item: Item) -> None:
        if item.locked:
            raise ObstacleError(item.locked)
        if plan.is_pinned(item):
            raise ObstacleError("it is pinned")
        if item.id in self.bases(plan):
            raise ObstacleError("the plan keeps a later run as a difference from it")

    def bases(self, plan: Plan) -> dict[str, str]:
        """The runs that the plan's differences stand on, each with its difference."""
        diffs = (key for key, how in plan.operations.items() if how is Operation.DIFF)
        return {self._base_of(self.items[key]).id: key for key in diffs}

    def text(self, operation: Operation, item: Item, limit: int = LIMIT) -> str:
        """Raises ObstacleError."""
        if item.locked:
            raise ObstacleError(item.locked)
        if item.section is Section.USER:
            raise ObstacleError("it is the current prompt")
        if operation is Operation.REFRESH:
            return self._refreshed(item)
        if item.kind is Kind.THINKING:
            if operation is not Operation.EVICT:
                raise ObstacleError("thinking is signed, so it can only go whole")
            return ""
        if operation is Operation.EVICT:
            text = self._stub(item)
        elif body := self._reduced(operation, item, limit):
            words = (
                f"Reduced from {self.snapshot.size_by_id[item.id]:,} tokens to {_DONE[operation]}."
            )
            text = f"{marks.mark(words, reference_of(item))}\n{body}"
        else:
            raise ObstacleError(_NOTHING[operation])
        if self.saving(item, text) <= 0:
            raise ObstacleError("it would be no smaller")
        return text

    def saving(self, item: Item, text: str) -> int:
        size = self.snapshot.size_by_id[item.id]
        if not text:
            return size
        after = self.snapshot.estimate(replace(item, text=text, images=(), unseen_tokens=0))
        return size - after if after < self.snapshot.estimate(item) else 0

    def settle(self, plan: Plan, finding: Finding, loser: int) -> Plan:
        """The sentence of the side that lost gives way to a note of the one that holds."""
        lost, won = finding.evidence[loser], finding.evidence[1 - loser]
        item = self.items.get(lost.item or "")
        text = plan.stubs.get(item.id, item.text) if item else ""
        if item is None or item.locked or lost.text not in text or item.section is Section.USER:
            why = item and (
                item.locked or (item.section is Section.USER and "it is the current prompt")
            )
            raise InspectorError(
                f"That side cannot be overruled: {why or 'it is not text in the context'}."
            )
        words = f"Overruled by the user. What holds is: {one_line(won.text, 200)}"
        note = marks.mark(words, reference_of(item))
        return plan.changing({item.id: (Operation.SETTLE, text.replace(lost.text, note))})

    def _stub(self, item: Item) -> str:
        label = one_line(item.label, 60)
        if item.kind is not Kind.RESULT:
            what = f"{item.kind} “{label}”."
        elif item.section is Section.RETRIEVED:
            what = f"the result of {label}. Fetch it again if needed."
        else:  # running a command again can change things again, so that is never urged
            what = f"the {'error' if item.failed else 'result'} of {label}. The call did run."
        size = self.snapshot.size_by_id[item.id]
        return marks.mark(f"Evicted to save {size:,} tokens: {what}", reference_of(item))

    def _reduced(self, operation: Operation, item: Item, limit: int) -> str | None:
        count, roles = self.snapshot.count, self.roles
        if item.kind is Kind.MEMORY or item.images:
            raise ObstacleError("it can only be evicted whole")
        if operation is Operation.TRIM:
            return reducers.trim(item.text, limit, count)
        if operation is Operation.OUTLINE:
            worth, lines = roles.worth_of_names(item), roles.definitions(item)
            kept = set(names.best_of(worth, max(limit, self.snapshot.size_by_id[item.id] // 10)))
            return names.spelt((name for name in worth if name in kept), lines)
        if operation is Operation.DIFF:
            return reducers.difference(item.text, self._base_of(item).text)
        if operation is Operation.NARROW:
            read = _only_read(item)
            edited = [e.old for e in roles.later_edits(item, read.path) if isinstance(e, FileEdit)]
            return reducers.narrow(read.lines, read.first_line, edited, roles.mentioned_after(item))
        if item.kind is not Kind.RESULT or any(facts_of([item], FileRead)):
            raise ObstacleError("it is not a command's output or a search")
        command, is_search = roles.command_of(item), any(facts_of([item], Search))
        return reducers.extract(item.text, limit, count, command.line if command else "", is_search)

    def _base_of(self, item: Item) -> Item:
        base = self.roles.previous_run(item) if item.kind is Kind.RESULT else None
        if base is None or base.evicted:
            raise ObstacleError("the context has no earlier run of the same command")
        return base

    def _refreshed(self, item: Item) -> str:
        for _, memory in facts_of([item], MemoryFile) if item.kind is Kind.MEMORY else ():
            if (
                memory.is_joined
                or memory.is_cut
                or len(item.facts) > 1
                or memory.content not in item.text
            ):
                raise ObstacleError("the agent did not load it as one whole file")
            now = self._on_disk(memory.path).strip()
            if now == memory.content.strip():
                raise ObstacleError("it is up to date")
            return item.text.replace(memory.content.strip(), now)
        read = _only_read(item)
        lines = split_lines(self._on_disk(read.path))
        start = 0 if read.whole else _start_of(read, lines)
        shown = (
            line[: read.line_limit]
            for line in lines[start:][: None if read.whole else len(read.lines)]
        )
        fresh = replace(read, lines=tuple(shown), first_line=start + 1)
        if fresh.lines == read.lines:
            raise ObstacleError("it is up to date")
        if len("".join(fresh.lines)) > 3 * len(item.text) + 20_000:
            raise ObstacleError("the file has grown too much; have the agent read what it needs")
        return marks.refreshed(fresh, reference_of(item))

    def _on_disk(self, path: str) -> str:
        """What is read here goes to the model, so the agent's own folders are out of bounds."""
        workspace, local = self._workspace, self._workspace.locate(path)
        is_inside = local and workspace.root and local.is_relative_to(workspace.root)
        file = workspace.read(path) if is_inside else None
        if file is None or file.text is None:
            name = paths.shorten(path, workspace.folder)
            raise ObstacleError(f"{name} is not a file inside the project")
        return file.text


def reference_of(item: Item) -> str:
    return marks.reference_to(item.label, item.text)


def pin_for(item: Item) -> str:
    """Without the client's framing, which differs from one request to the next."""
    inner = (
        fact.text if isinstance(fact, UserWords) else fact.content
        for fact in item.facts
        if isinstance(fact, UserWords | MemoryFile)
    )
    return next((text for text in inner if text in item.text), item.text).strip()


def _only_read(item: Item) -> FileRead:
    reads = [read for _, read in facts_of([item], FileRead)]
    if len(reads) != 1:
        raise ObstacleError("it is not a read of one file")
    return reads[0]


def _start_of(read: FileRead, lines: list[str]) -> int:
    """Where the range is now: lines above it may have come or gone."""
    for offset, line in enumerate(read.lines[:20]):
        if len(line.strip()) > 10 and lines.count(line) == 1:
            return max(0, lines.index(line) - offset)
    return max(0, read.first_line - 1 if read.first_line > 0 else len(lines) + read.first_line)
