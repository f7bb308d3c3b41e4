"""The sections of each call of an era, from the budget at its end."""

from inspector.core.history.chronicle import Chronicle, Era
from inspector.core.model import Fidelity, Kind, Section
from inspector.core.session import Snapshot
from inspector.core.tokens.ledger import spread

type Sections = dict[Section, int]


def sections_of(chronicle: Chronicle, era: Era, snapshot: Snapshot) -> dict[int, Sections]:
    context, budget = snapshot.context, snapshot.budget
    places = chronicle.places(era, context)
    held, found = dict.fromkeys(Section, 0), dict[int, Sections]()
    held[Section.UNLOGGED], start, is_prompting = budget.opening_gap, 0, False
    for step in chronicle.steps[era.first : era.last]:
        # A call for a summary ends its era, and has no place in the context.
        call, unplaced = places.get(step.number), len(budget.sizes) * (step.number == era.last)
        end = max(start, call.start if call else unplaced)
        for item, size in zip(context.items[start:end], budget.sizes[start:end], strict=True):
            section = Section.UNLOGGED if item.fidelity is Fidelity.INFERRED else item.section
            if item.kind is Kind.PROMPT:
                if not is_prompting:  # the prompt before it is history now
                    held[Section.HISTORY] += held[Section.USER]
                    held[Section.USER] = 0
                section = Section.USER
            held[section] += size
            is_prompting = section is Section.USER
        held[Section.UNLOGGED] += budget.gaps.get(call.id, 0) if call else 0
        found[step.number], start = _adding_up(held, step.call.usage.input), end
    return found


def _adding_up(held: Sections, total: int) -> Sections:
    """What a call counted beyond the items, as they are now, has since been cleared."""
    surplus = total - sum(held.values())
    if not total or not surplus:
        return dict(held)
    if surplus < 0:
        return dict(zip(held, spread(total, list(held.values())), strict=True))
    results = [Section.RETRIEVED, Section.TOOL_RESULTS]
    receivers = [section for section in results if held[section]] or [Section.UNLOGGED]
    shares = spread(surplus, [held[section] for section in receivers])
    return {**held, **{s: held[s] + share for s, share in zip(receivers, shares, strict=True)}}
