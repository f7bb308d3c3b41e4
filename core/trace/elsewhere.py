"""Copies that were never part of the conversation: queued prompts, subagents, unsent records."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Chronicle, Index
from inspector.core.loose import texts_in
from inspector.core.model import Context, Kind, Source
from inspector.core.session import Session
from inspector.core.text import one_line
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.lifelines import Lifelines
from inspector.core.trace.matching import Matcher
from inspector.core.trace.sifting import sifted


def in_queue(chronicle: Chronicle, matcher: Matcher, sent: Sequence[Hit]) -> Iterator[Hit]:
    for queued in chronicle.queued:
        match = matcher.best(queued.text)
        later = (
            hit.item.text
            for hit in sent
            if hit.item and not (queued.time and hit.item.time and hit.item.time < queued.time)
        )
        if match and not any(match.copy in text for text in later):
            yield Hit(
                Verdict.NEVER_SENT,
                match,
                "a queued prompt",
                "You typed it while the agent was busy, and it has not left the queue.",
                "Send it again.",
                time=queued.time,
                is_users=True,
            )


def in_subagents(
    session: Session, chronicle: Chronicle, matcher: Matcher, until: datetime | None
) -> Iterator[Hit]:
    seen, waiting = {session.source}, list(chronicle.subagents())
    while waiting:
        if (source := waiting.pop()) in seen:
            continue
        seen.add(source)
        try:
            hits, name, children = _of_subagent(source, matcher)
        except InspectorError:  # an empty or unreadable file holds no copy
            continue
        waiting += children
        hits = [hit for hit in hits if not (until and hit.time and hit.time > until)]
        if best := max(
            hits, key=lambda hit: (hit.match.is_exact, hit.match.likeness), default=None
        ):
            yield Hit(
                Verdict.NEVER_SENT,
                best.match,
                f"the subagent “{name}”",
                f"Only the subagent “{name}” had it, and its report left it out.",
                "Tell the main agent, or ask the subagent to report it.",
                time=best.time,
            )


def _of_subagent(source: Source, matcher: Matcher) -> tuple[list[Hit], str, list[Source]]:
    session = Session(source)
    chronicle, context = Index(session.transcript).whole(), session.context()
    task = next(
        (item.label for item in context.items if item.kind is Kind.PROMPT), source.path.stem
    )
    hits = Lifelines(session, matcher).follow(chronicle, context)
    return hits, one_line(task, 40), list(chronicle.subagents())


def in_shadows(context: Context, matcher: Matcher) -> Iterator[Hit]:
    for item in context.items:
        for shadow in item.provenance.shadows if item.provenance else ():
            if match := matcher.best(shadow.text):
                where = f"the {shadow.name}"
                account = f"It is in {where}, which is not sent: the prompt has the {item.label}."
                remedy = "Move it to a layer of the system prompt that is sent."
                yield Hit(Verdict.NEVER_SENT, match, where, account, remedy)


def in_unsent_records(chronicle: Chronicle, matcher: Matcher) -> Iterator[Hit]:
    """For a text that is nowhere else."""
    records = sifted(chronicle.log, [matcher.exact_sieve]) if chronicle.log else ()
    matches = (matcher.exact(text) for _, record in records for text in texts_in(record))
    if match := next(filter(None, matches), None):
        yield Hit(
            Verdict.NEVER_SENT,
            match,
            "a record that is not sent",
            "It is in the session file, but only in a record that the client does not send.",
            "Put it in your next prompt.",
        )
