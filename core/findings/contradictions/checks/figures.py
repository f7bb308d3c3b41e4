"""A stated value against the one that a file or a command shows."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.facts import FileRead, GitSnapshot
from inspector.core.findings.contradictions.checks.fit import SCALES, Shown, fit
from inspector.core.findings.contradictions.checks.settings import Setting, settings_in
from inspector.core.findings.contradictions.conflict import UNDECIDED, Conflict, Side, Topic
from inspector.core.findings.contradictions.history import History, Step, changes_things
from inspector.core.findings.contradictions.language.lexicon import lexicon
from inspector.core.findings.contradictions.language.values import Value, differ
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    named_by,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import entailed, named, telling
from inspector.core.findings.contradictions.vocabulary import settings
from inspector.core.runs import activities_of

_SHORT_OUTPUT = 1_500  # a longer one is a log, whose numbers are about anything
_NEWEST_STEPS = 60
_NEWEST_STATEMENTS = 300
_NEAREST = 20  # settings under one term that a value is held against
_ANYWHERE = ("port", "version", "branch", "region", "time")  # kinds that are told by their shape
_AS_GOOD = 0.15  # a setting that fits this much worse than the best may still be the one meant


def against_figures(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    voices = Voice.MEMORY, Voice.SUMMARY, Voice.USER
    stated = list(filter(_gives_a_value, statements_of(speeches, *voices)))[-_NEWEST_STATEMENTS:]
    index: dict[str, list[Shown]] = {}
    for shown in _shown(history) if stated else ():
        key, within, value, _ = shown.setting
        for term in {value.product or value.kind, *(key - lexicon().markers or within)}:
            index.setdefault(term, []).append(shown)
    asked = named_by(speeches, Voice.USER)
    changing = telling(named_by([s for s in speeches if "CHANGE" in s.marks], Voice.USER))
    for statement in stated if index else ():
        for value in statement.claim.values if changing.isdisjoint(statement.claim.terms) else ():
            terms = {value.product or value.kind} - {"count"} | entailed(statement.claim)
            near = {id(s): s for term in sorted(terms) for s in index.get(term, ())[-_NEAREST:]}
            confidence, rival = _rival(statement, value, list(near.values()))
            if statement.speech.is_long and not value.product:
                confidence = round(confidence - 0.2, 2)
            if rival and rival.setting.value.text.lower() not in asked - statement.speech.named:
                yield from _conflict(statement, value, rival, confidence, history)


def _gives_a_value(statement: Statement) -> bool:
    claim, speech = statement
    if not claim.values or not claim.is_firm or claim.marks & {"LATER", "OR", "ABOUT"}:
        return False
    if "PAST" in claim.marks and (speech.memory or "CHANGE" not in claim.marks):
        return False
    if not statement.is_pointed and not any(value.product for value in claim.values):
        return False
    if speech.voice is Voice.USER:
        return "IS" in claim.marks and "ORDER" not in claim.marks
    return not speech.memory or "CHANGE" not in claim.marks


def _shown(history: History) -> Iterator[Shown]:
    for place, item, read, name in history.configuration:
        for setting in settings_in(name, read.lines):
            side = Side(name, "has", setting.line, item, place)
            yield Shown(setting, terms_of_name(name), side, read.path)
    for step in history.steps[-_NEWEST_STEPS:]:
        command, output = step.command.line[:200], step.output
        is_read = step.result and any(isinstance(fact, FileRead) for fact in step.result.facts)
        is_history = command.startswith(("git diff", "git log", "git show"))
        if len(output) <= _SHORT_OUTPUT and not is_read and not is_history:
            for setting in (*settings_in(command, tuple(output.split("\n"))), *_branches(step)):
                if setting.value.kind in _ANYWHERE or _is_listing_of_settings(command, setting):
                    yield Shown(setting, terms_of_name(command), step.showing(setting.line))
    for place, item, fact in history.sightings:
        if isinstance(fact, GitSnapshot) and fact.branch:
            side = Side("git", "is on", fact.branch, item, place)
            yield Shown(_branch("current", fact.branch, fact.branch), frozenset(), side)


def _is_listing_of_settings(command: str, setting: Setting) -> bool:
    """Whether the line is a setting that was asked for, not a message with a number in it."""
    is_plain = len(setting.line.split()) <= 4 or setting.line.startswith("{")
    is_check = (
        setting.value.kind == "path"
        or activities_of(command)
        or command.startswith(("git ", "ls", "stat", "nl"))
    )
    return is_plain and not is_check and not changes_things(command)


def _branches(step: Step) -> Iterator[Setting]:
    command = step.command.line[:200]
    for asks, role, pattern in settings.BRANCHES if command.startswith(("git ", "gh ")) else ():
        if asks in command and (found := re.search(pattern, step.output, re.M)):
            yield _branch(role, found[1], found[0])
            return


def _branch(role: str, name: str, line: str) -> Setting:
    return Setting(frozenset((role,)), frozenset(), Value("branch", name), line)


def _rival(statement: Statement, value: Value, near: list[Shown]) -> tuple[float, Shown | None]:
    """The setting that is most surely the one meant, if none as likely bears the value out."""
    claim, speech = statement
    others = (shown.setting.value for shown in near)
    if any((other.kind, other.amount) == (value.kind, value.amount or None) for other in others):
        return 0, None
    governed = (shown for shown in near if not shown.path or speech.governs(shown.path))
    fits = [(sureness, shown) for shown in governed if (sureness := fit(claim, value, shown))]
    if not fits:
        return 0, None
    best = max(fits, key=lambda pair: (pair[0], pair[1].side.place))
    alike = [other for other in claim.values if other.kind == value.kind]
    likely = [shown for sureness, shown in fits if sureness >= best[0] - _AS_GOOD]
    return best if all(_differs(other, shown) for shown in likely for other in alike) else (0, None)


def _differs(stated: Value, shown: Shown) -> bool:
    value = shown.setting.value
    if stated.kind == "version":
        return differ(stated, value)
    if shown.path:  # a setting is the limit itself, not something that stays within it
        stated = stated._replace(bound="")
    scales = SCALES.get(stated.kind, (1,)) if value.kind == "count" else (1,)
    return all(differ(stated, value._replace(amount=value.amount * scale)) for scale in scales)


def _conflict(
    statement: Statement, value: Value, rival: Shown, confidence: float, history: History
) -> Iterator[Conflict]:
    speech, place = statement.speech, rival.side.place
    between = (s.command.line for s in history.steps_after(speech.place, 200) if s.place <= place)
    has_moved = value.kind == "branch" and any("checkout" in c or "switch" in c for c in between)
    if confidence >= UNDECIDED and not has_moved and speech.still_holds(place, history):
        subject = f"{value.product or named(rival.setting.key - {value.kind})} {value.kind}".strip()
        conflict = statement.against(rival.side, subject, confidence)
        yield conflict._replace(topic=Topic.VALUE_CLASH) if speech.memory else conflict
