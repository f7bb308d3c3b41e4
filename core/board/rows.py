"""What is known of one session on the board. It fills in by stages."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct

from inspector.core import paths
from inspector.core.board.figures import Figures
from inspector.core.clients.base import Client, Listing, Overview
from inspector.core.model import Finding, Source

QUIET = 600  # seconds without a record, after which a turn is taken to have been abandoned


class Details(Struct, frozen=True):
    """What only reading the session tells, and the cache does not keep."""

    model: str | None
    latest: str  # the label of the last thing said or done
    findings: tuple[Finding, ...]  # the first few, without their evidence


class Row(Struct, frozen=True, eq=False, dict=True):
    listing: Listing
    client: Client
    parent: Source | None = None
    overview: Overview | None = None
    figures: Figures | None = None
    details: Details | None = None
    problem: str | None = None  # why it cannot be read
    grew: float = 0.0  # when it was last seen to grow

    @property
    def source(self) -> Source:
        return self.listing.source

    @property
    def folder(self) -> str:
        return self.overview.folder if self.overview else ""

    @property
    def title(self) -> str:
        return self.overview.title if self.overview else ""

    @cached_property
    def updated(self) -> float:
        """By its last record, since copying a file changes the file's own time."""
        recorded = self.figures.updated if self.figures else None
        if recorded is None and self.overview and self.overview.updated:
            recorded = self.overview.updated.timestamp()
        written = self.listing.modified
        # A record cannot be newer than its file, whatever another machine's clock said.
        by_record = (
            (recorded or written) if self.source.thread else min(recorded or written, written)
        )
        return max(by_record, self.grew)

    @cached_property
    def words(self) -> str:
        """What a filter looks in. The home folder's own name would match every session."""
        folder, home = self.folder, Path.home().as_posix()
        folder = f"~{folder[len(home) :]}" if paths.is_within(folder, home) else folder
        return f"{folder} {self.title} {self.client.name} {self.client.key}".lower()

    def is_recent(self, now: float) -> bool:
        return now - self.updated < QUIET

    def is_working(self, now: float) -> bool:
        if not (self.is_recent(now) and self.figures and self.figures.is_mid_turn):
            return False
        return not self.problem and not (self.overview and self.overview.is_unused_fork)
