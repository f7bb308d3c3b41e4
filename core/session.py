"""The way in: open a session, follow it, and take snapshots of its context and budget."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients import client_for
from inspector.core.clients.events import Moment
from inspector.core.errors import InspectorError
from inspector.core.model import Context, Item, Limits, Source
from inspector.core.settings import Settings, load_settings
from inspector.core.tokens.budget import Budget
from inspector.core.tokens.counter import Counter, guess_tokens
from inspector.core.tokens.ledger import Ledger
from inspector.core.workspace.files import Workspace


class Snapshot(Struct, frozen=True, eq=False, dict=True):
    """It never changes, so any thread can use it."""

    context: Context
    budget: Budget
    count: Counter  # remembers the texts of this context
    estimate: Callable[[Item], int]
    is_rough: bool = False

    @cached_property
    def size_by_id(self) -> dict[str, int]:
        return dict(zip((item.id for item in self.context.items), self.budget.sizes, strict=True))


def measure(context: Context, ledger: Ledger, is_rough: bool = False) -> Snapshot:
    budget = ledger.budget(context)
    return Snapshot(context, budget, ledger.estimator.count, ledger.estimator.size, is_rough)


class Session:
    def __init__(
        self,
        source: Source,
        project: Path | None = None,
        window: int | None = None,
        settings: Settings | None = None,
    ) -> None:
        if project and not project.is_dir():
            raise InspectorError(f"{project} is not a folder.")
        self.source, self.project, self.window = source, project, window
        self._settings = settings or load_settings()
        self.client = client_for(source.path)
        self.transcript = self.client.open(source)
        self._workspace = self.new_workspace()
        self._ledger = Ledger()

    def new_workspace(self) -> Workspace:
        """Each thread that reads the project needs its own."""
        transcript = self.transcript
        folders = transcript.agent_folders
        return Workspace(transcript.folder, self.project, folders, transcript.side_folders)

    def refresh(self) -> bool:
        """Catch up with the disk. Returns whether the context may have changed."""
        changed = self.transcript.refresh()
        if self.transcript.folder != self._workspace.folder:
            self._workspace = self.new_workspace()
        return self._workspace.has_changed() or changed

    def context(self) -> Context:
        return self._limited(self.transcript.context(self._workspace))

    def context_until(self, moment: Moment) -> Context:
        """Today's disk says nothing about the past, so it is not read. Any thread can ask."""
        return self._limited(self.transcript.until(moment).context(Workspace("")))

    def _limited(self, context: Context) -> Context:
        if window := self.window or self._settings.window_of(context.model):
            evidence = "set by --window" if self.window else "set in the settings"
            context = replace(context, limits=_with_window(context.limits, window, evidence))
        return context

    def snapshot(self, rough: bool = False) -> Snapshot:
        """A `rough` one has the provider's totals, but divides them without the tokenizer."""
        context = self.context()
        return measure(context, Ledger(guess_tokens), True) if rough else self.sized(context)

    def sized(self, context: Context) -> Snapshot:
        return measure(context, self._ledger)


def _with_window(limits: Limits, window: int, evidence: str) -> Limits:
    reserve = limits.window - limits.compacts_at if limits.window and limits.compacts_at else window
    return Limits(window, window - reserve if window > reserve else None, evidence)
