"""Everything that the session screen shows, as one value."""

from functools import cached_property

from msgspec import Struct, field

from inspector.core.editing.outcome import Outcome
from inspector.core.editing.plan import Plan
from inspector.core.findings.review import Review
from inspector.core.model import Finding, Item, Section
from inspector.core.session import Snapshot
from inspector.display import mark_of


class View(Struct, frozen=True, eq=False, dict=True):
    snapshot: Snapshot
    review: Review = field(default_factory=Review)
    outcome: Outcome | None = None
    plan: Plan = field(default_factory=Plan)
    at: int | None = None  # the past call that is shown

    @cached_property
    def findings_by_item(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in self.review.parts():
            for item in finding.items:
                found.setdefault(item, []).append(finding)
        return found

    @property
    def removed(self) -> frozenset[str]:
        return self.outcome.removed if self.outcome else frozenset()

    def mark(self, item: Item) -> str:
        """One word for what is most worth knowing about an item."""
        if self.outcome and item.id in self.outcome.removed:
            return self.outcome.fate_of(item.id)
        if self.plan.is_pinned(item):
            return "pinned"
        findings = self.findings_by_item.get(item.id)
        return mark_of(findings[0]) if findings else ""

    @cached_property
    def marked_tokens(self) -> dict[tuple[Section, str], int]:
        """The tokens of each section that are "stale", or else "leaving" under the plan."""
        stale = {
            item
            for finding in self.review.findings
            if finding.kind == "stale"
            for item in finding.items
        }
        removed, tokens = self.removed, dict[tuple[Section, str], int]()
        left = self.outcome.after.size_by_id if self.outcome else {}
        if stale or removed:
            for item, size in zip(
                self.snapshot.context.items, self.snapshot.budget.sizes, strict=True
            ):
                if item.id in removed or item.id in stale:
                    key = item.section, "leaving" if item.id in removed else "stale"
                    tokens[key] = tokens.get(key, 0) + max(
                        0, size - left.get(item.id, 0) * (item.id in removed)
                    )
        return tokens
