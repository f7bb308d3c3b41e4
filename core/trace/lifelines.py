"""Follows each copy of a text through the eras of a session."""

from collections.abc import Iterator

from msgspec.structs import replace

from inspector.core.clients.events import Break, Cause
from inspector.core.facts import Withheld
from inspector.core.history.chronicle import Chronicle, Era
from inspector.core.history.losses import is_opaque
from inspector.core.model import Context, Fidelity, Item, Kind, facts_of
from inspector.core.session import Session
from inspector.core.trace.era_search import EraSearch, Progress
from inspector.core.trace.hits import Hit, Verdict, place_of
from inspector.core.trace.matching import Match, Matcher
from inspector.core.trace.withheld import WithheldTexts, replaced_by_a_plan

_RESTATE = "Restore it, or say it again in your next prompt"
_CLEARED = Verdict.CLEARED, "it was replaced by a placeholder", "Restore it, or run the tool again."
_DEPARTURES = {
    Cause.COMPACTION: (
        Verdict.COMPACTED,
        "a compaction dropped it",
        "Restore it, and pin it against the next one. A lasting rule belongs in a memory file.",
    ),
    Cause.REWIND: (Verdict.OTHER_BRANCH, "a rewind left it on another branch", f"{_RESTATE}."),
    Cause.BROKEN_LINK: (
        Verdict.OTHER_BRANCH,
        "a record with a missing parent cut off all before it",
        f"{_RESTATE}. A copy of the file from before the damage has it all.",
    ),
    Cause.EDIT: (Verdict.CLEARED, "the client rewrote the history without it", f"{_RESTATE}."),
    Cause.OTHER_THREAD: (
        Verdict.NEVER_SENT,
        "that was another conversation in the same log",
        "Pass it on to this conversation.",
    ),
}


class Lifelines:
    def __init__(self, session: Session, matcher: Matcher) -> None:
        self._session, self._matcher = session, matcher
        self._withheld_texts = WithheldTexts(session)
        self._matches: dict[tuple[str, int], Match | None] = {}
        self._has_exact = False
        self._is_brief = False  # the present has it, and the file is large
        self._is_wanted = True  # else this era is read only to see what left
        self._alive: dict[str, Hit] = {}  # by text: some clients give what they keep new ids
        self._gone: dict[tuple[str, Verdict], Hit] = {}

    def follow(
        self,
        chronicle: Chronicle,
        present: Context,
        progress: Progress = lambda _: None,
    ) -> list[Hit]:
        """Matches that are too unlike to be copies are among them."""
        self._has_exact = any(self._matcher.exact(item.text) for item in present.items)
        search = EraSearch(chronicle, self._withheld_texts, lambda done: progress(done / 2))
        wanted = search.eras_with(self._matcher, self._has_exact)
        self._is_brief = search.is_large and self._has_exact
        staying = {item.text for item in present.items} if self._is_brief else set()
        ended: Era | None = None
        for era in chronicle.eras:
            progress((1 + era.number / len(chronicle.eras)) / 2)
            # A rewind can bring back a text from any era before it.
            is_rewound = ended and ended.end and ended.end.cause is not Cause.COMPACTION
            is_after_a_copy = min(wanted, default=era.number) < era.number
            may_return = is_rewound and is_after_a_copy and not self._is_brief
            self._is_wanted = era.number in wanted or not era.end
            if not era.end:
                self._take(chronicle, era, present, ended)
            elif self._is_wanted or self._alive.keys() - staying or may_return:
                self._take(chronicle, era, self._session.context_until(era.end.moment), ended)
            ended = era
        return [*self._gone.values(), *self._alive.values()]

    def _take(self, chronicle: Chronicle, era: Era, context: Context, ended: Era | None) -> None:
        starts = [(call.start, number) for number, call in chronicle.places(era, context).items()]
        before, self._alive = self._alive, {}
        for place, item in enumerate(context.items):
            known = before.get(item.text) or self._alive.get(item.text)
            match = known.match if known else self._match(item, item.text)
            if item.fidelity is not Fidelity.INFERRED and match:
                first = next((number for start, number in starts if start > place), era.last + 1)
                entered = known.entered if known else first
                hit = Hit(Verdict.PRESENT, match, place_of(item), item=item, entered=entered)
                self._alive[item.text] = replace(
                    hit,
                    time=item.time,
                    text=item.text,
                    is_users=item.kind in (Kind.PROMPT, Kind.MEMORY),
                )
            for hit in () if match and match.is_exact else self._withheld(item):
                self._gone[item.id, hit.fate] = hit
        for text, hit in before.items():
            if hit.item and text not in self._alive and ended and ended.end:
                left = _departed(hit, ended.last + 1, ended.end, context)
                self._gone[hit.item.id, left.fate] = left

    def _match(self, item: Item, text: str) -> Match | None:
        """Once there is an exact copy, only a summary's other words for it are of interest."""
        if self._is_brief and not self._is_wanted:
            return None
        key = item.id, hash(text)
        if key not in self._matches:
            is_loose = self._is_wanted and (not self._has_exact or item.kind is Kind.SUMMARY)
            match = (self._matcher.best if is_loose else self._matcher.exact)(text)
            self._matches[key] = match
            self._has_exact |= bool(match and match.is_exact)
        return self._matches[key]

    def _withheld(self, item: Item) -> Iterator[Hit]:
        facts = [fact for _, fact in facts_of([item], Withheld)]
        for fact in (*facts, *replaced_by_a_plan(item.text)):
            text = self._withheld_texts.of(fact)
            match = self._match(item, text)
            if match and fact.is_cleared:
                account, remedy = _CLEARED[1:]
                account = f"It was in {place_of(item)}, but {account}."
                hit = Hit(Verdict.CLEARED, match, place_of(item), account, remedy, item)
                yield replace(hit, time=item.time, successor=item.text, text=text)
            elif match:
                account = f"It is in {place_of(item)}, in the part that was cut before sending."
                remedy = "Run the tool again so that it prints less"
                remedy += f", or have the agent read {fact.path}." if fact.path else "."
                yield Hit(Verdict.CUT, match, place_of(item), account, remedy, item, time=item.time)


def _departed(hit: Hit, left: int, departure: Break, after: Context) -> Hit:
    assert hit.item
    fate, what, remedy = _DEPARTURES[departure.cause]
    successors = [item for item in after.items if item.kind is Kind.SUMMARY]
    if departure.cause is not Cause.COMPACTION:
        successors = []
    if stubs := [i for i in after.items if i.id == hit.item.id and i.kind is Kind.RESULT]:
        (fate, what, remedy), successors = _CLEARED, stubs
    elif fate is Verdict.COMPACTED and is_opaque(after):
        fate, what = Verdict.UNKNOWN, "a compaction put an encrypted summary in its place"
        what += ", which may or may not keep it"
        remedy = f"{_RESTATE}, to be sure."
    elif fate is Verdict.COMPACTED and hit.item.kind is Kind.RESULT:
        remedy = "Restore it, or have the agent fetch it again."
    return replace(
        hit,
        fate=fate,
        account=f"It was in {hit.where}, but {what}.",
        remedy=remedy,
        left=left,
        departure=departure,
        time=departure.time or hit.time,
        successor=successors[-1].text if successors else "",
    )
