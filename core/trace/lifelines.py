"""Follows each copy of a text through the eras of a session."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from inspector.core import language, marks, store
from inspector.core.clients.common.tools import SIDE_FILE_WORDS, side_file_of
from inspector.core.clients.events import Break, Cause
from inspector.core.facts import Withheld
from inspector.core.history.chronicle import Chronicle, Era
from inspector.core.history.losses import is_opaque
from inspector.core.model import Context, Fidelity, Item, Kind, facts_of
from inspector.core.session import Session
from inspector.core.trace.hits import NEAREST_SHOWN, Hit, Verdict, place_of
from inspector.core.trace.matching import Match, Matcher
from inspector.core.trace.sifting import Sieve, Span, Stretches, sifted

Progress = Callable[[float], object]

_POINTERS = Sieve([(SIDE_FILE_WORDS, marks.REFERENCE_WORD.lower())], 1)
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
        self._workspace = session.new_workspace()
        self._matches: dict[tuple[str, int], Match | None] = {}
        self._has_exact = False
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
        wanted = self._eras_with_copies(chronicle, lambda done: progress(done / 2))
        ended: Era | None = None
        for era in chronicle.eras:
            progress((1 + era.number / len(chronicle.eras)) / 2)
            # A rewind can bring back a text from any era before it.
            is_rewound = ended and ended.end and ended.end.cause is not Cause.COMPACTION
            may_return = is_rewound and min(wanted, default=era.number) < era.number
            if not era.end:
                self._take(chronicle, era, present, ended)
            elif era.number in wanted or self._alive or may_return:
                self._take(chronicle, era, self._session.context_until(era.end.moment), ended)
            ended = era
        return [*self._gone.values(), *self._alive.values()]

    def _eras_with_copies(self, chronicle: Chronicle, progress: Progress) -> set[int]:
        """Those that gained one; without any, those that gained the nearest passages."""
        matcher, stretches, log = self._matcher, Stretches(chronicle), chronicle.log
        if log is None or len(chronicle.eras) == 1:
            return stretches.elsewhere

        def matches(
            sieve: Sieve, match: Callable[[str], Match | None], span: Span = (0, None)
        ) -> Iterator[tuple[float, int]]:
            for offset, texts in sifted(log, (sieve, _POINTERS), span, progress):
                texts = (found for text in texts for found in (text, *self._pointed_to(text)))
                if found := max((m.likeness for m in map(match, texts) if m), default=0):
                    yield found, stretches.era_at(offset)

        found = list(matches(matcher.exact_sieve, matcher.exact))
        for span in stretches.openings() if found or self._has_exact else [(0, None)]:
            found += matches(matcher.near_sieve, matcher.best, span)
        copies = [pair for pair in found if pair[0] >= language.NEAR]
        return stretches.elsewhere | {era for _, era in copies or sorted(found)[-NEAREST_SHOWN:]}

    def _pointed_to(self, text: str) -> Iterator[str]:
        for fact in (*side_file_of(text), *_replaced_by_a_plan(text)):
            yield fact.text or self._side_file(fact.path)

    def _take(self, chronicle: Chronicle, era: Era, context: Context, ended: Era | None) -> None:
        starts = [(call.start, number) for number, call in chronicle.places(era, context).items()]
        before, self._alive = self._alive, {}
        for place, item in enumerate(context.items):
            match = self._match(item, item.text)
            if item.fidelity is not Fidelity.INFERRED and match:
                known = before.get(item.text) or self._alive.get(item.text)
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
        key = item.id, hash(text)
        if key not in self._matches:
            is_loose = not self._has_exact or item.kind is Kind.SUMMARY
            match = (self._matcher.best if is_loose else self._matcher.exact)(text)
            self._matches[key] = match
            self._has_exact |= bool(match and match.is_exact)
        return self._matches[key]

    def _withheld(self, item: Item) -> Iterator[Hit]:
        facts = [fact for _, fact in facts_of([item], Withheld)]
        for fact in (*facts, *_replaced_by_a_plan(item.text)):
            text = fact.text or self._side_file(fact.path)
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

    def _side_file(self, path: str) -> str:
        """A session that was copied elsewhere has its side folder beside it."""
        moved = self._session.transcript.path.with_suffix("").joinpath(*Path(path).parts[-2:])
        files = (self._workspace.read_own(place) for place in (Path(path), moved) if path)
        return next((file.text for file in files if file and file.text), "")


def _replaced_by_a_plan(text: str) -> Iterator[Withheld]:
    """An original may itself have been reduced by an earlier plan."""
    waiting = marks.references_in(text)
    for reference in waiting:
        if original := store.original(reference):
            waiting += [found for found in marks.references_in(original[1]) if found not in waiting]
            yield Withheld(original[1], is_cleared=True)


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
