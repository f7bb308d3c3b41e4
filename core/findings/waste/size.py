"""Results, sessions and sections that have grown too large."""

from collections.abc import Iterator

from msgspec.structs import replace

from inspector.core.findings.scene import Scene
from inspector.core.findings.waste import waste
from inspector.core.model import Finding, Kind, Section, Severity
from inspector.core.text import abbreviate, one_line

_LONG_SESSION, _RECENT_ROUNDS = 50, 20  # calls
_LARGE_SESSION = 100_000
_TRIMMED_SHARE = 4  # a result's head and tail need a quarter of the limit
_FIXES = {
    Section.TOOLS: "Switch off the MCP servers and skills that this task does not need.",
    Section.MEMORY: "Prune the memory files, or move details to files that are read on demand.",
    Section.HISTORY: "Compact.",
}


def oversized(scene: Scene) -> Iterator[Finding]:
    context, budget = scene.context, scene.snapshot.budget
    limit = scene.settings.largest_result.within(context.limits.window)
    for item, size in zip(context.items, budget.sizes, strict=True):
        if (
            limit
            and size > limit
            and item.kind is Kind.RESULT
            and item.section is not Section.TOOLS
        ):
            name = one_line(item.label, 50)
            fix = (
                "Have the agent read only the part that it needs; evict this once it has been used."
                if item.section is Section.RETRIEVED
                else "Evict it, and have the agent filter such output or send it to a file."
            )
            share = size / budget.total
            message = f"{name} returned {abbreviate(size)} tokens, {share:.0%} of the context."
            noise = [(item.id, size - limit // _TRIMMED_SHARE)]
            yield replace(waste("oversized", name, noise, budget.total, message, fix), tokens=size)


def never_compacted(scene: Scene) -> Iterator[Finding]:
    context, budget = scene.context, scene.snapshot.budget
    large = min(_LARGE_SESSION, (context.limits.window or 2 * _LARGE_SESSION) // 2)
    if len(context.calls) < _LONG_SESSION or budget.total < large:
        return
    old = zip(context.items[: context.calls[-_RECENT_ROUNDS].start], budget.sizes, strict=False)
    noise = [
        (item.id, size)
        for item, size in old
        if item.kind is Kind.RESULT and item.section is not Section.TOOLS and not item.evicted
    ]
    if noise and all(item.kind is not Kind.SUMMARY for item in context.items):
        message = (
            f"{len(context.calls):,} calls without a compaction: results older than the last "
            f"{_RECENT_ROUNDS} hold {abbreviate(sum(size for _, size in noise))} tokens."
        )
        fix = "Compact now, while you can choose what stays."
        # It is about the session, so it marks no item.
        yield replace(waste("never_compacted", "", noise, budget.total, message, fix), items=())


def over_budget(scene: Scene) -> Iterator[Finding]:
    context, budget = scene.context, scene.snapshot.budget
    for section, allowed in scene.settings.budgets.items():
        limit, size = allowed.within(context.limits.window), budget.sections[section]
        if limit and size > limit:
            pairs = zip(context.items, budget.sizes, strict=True)
            inside = sorted(((n, i.id) for i, n in pairs if i.section is section), reverse=True)
            excess, noise = size - limit, []
            for tokens, item in inside:
                if excess > 0:
                    noise.append((item, min(tokens, excess)))
                excess -= tokens
            message = f"The {section} section has {size:,} tokens, and a budget of {limit:,}."
            fix = _FIXES.get(section, "Evict its largest items, or compact.")
            found = waste("over_budget", section.value, noise, budget.total, message, fix)
            yield replace(found, severity=Severity.MEDIUM, tokens=size - limit)
