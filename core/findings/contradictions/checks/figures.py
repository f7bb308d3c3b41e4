"""A stated value against the one that a file or a command shows."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.core.facts import FileRead, GitSnapshot
from inspector.core.findings.contradictions.checks.opposites import subject_of
from inspector.core.findings.contradictions.checks.settings import Setting, settings_in
from inspector.core.findings.contradictions.checks.stack import configuration_read
from inspector.core.findings.contradictions.conflict import UNDECIDED, Conflict, Side, Topic
from inspector.core.findings.contradictions.history import History, Step
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.values import NAMED, Value, differ
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import are_apart, named, reach, spelt_out, telling
from inspector.core.findings.contradictions.vocabulary import settings, word_set

_UNSAID = word_set(settings.UNSAID)
_SHORT_OUTPUT = 1_500  # a longer one is a log, whose numbers are about anything
_DEFAULT_BRANCH = re.compile(r"(?:HEAD branch: |HEAD -> origin/|^refs/remotes/origin/)([\w/.-]+)", re.M)
_CURRENT_BRANCH = re.compile(r"^(?:On branch |\* |## )([\w/-]+(?:\.[\w-]+)*)", re.M)
_SCALES = {"duration": (1, 0.001, 60, 3_600, 86_400), "size": (1, 1_024, 1_048_576), "percent": (1, 100)}
_ENVIRONMENTS = word_set("test staging development production ci")
_CURRENT = frozenset(("current",))


class _Shown(NamedTuple):
    setting: Setting
    source: Terms
    side: Side
    path: str  # empty for a command's output


def against_figures(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    stated = [
        statement
        for statement in statements_of(speeches, Voice.MEMORY, Voice.SUMMARY, Voice.USER)
        if statement.claim.values and _is_asserted(statement)
    ]
    if not stated:
        return
    index: dict[str, list[_Shown]] = {}
    for shown in _shown(history):
        value = shown.setting.value
        for key in {value.product or value.kind, *(shown.setting.key - lexicon().markers or shown.setting.within)}:
            index.setdefault(key, []).append(shown)
    requests = [s for s in speeches if s.voice is Voice.USER]
    asked = frozenset().union(*(s.named for s in requests))
    for statement in stated[-500:]:
        for value in statement.claim.values:
            keys = {value.product or value.kind} - {"count"} | spelt_out(statement.claim)
            near = {id(shown): shown for key in sorted(keys) for shown in index.get(key, ())[-30:]}
            found = _conflict(statement, value, list(near.values()), history)
            if found and not _was_asked_for(found[1], statement, asked, requests):
                yield found[0]


def _is_asserted(statement: Statement) -> bool:
    claim = statement.claim
    if statement.speech.voice is Voice.USER and ("ORDER" in claim.marks or "IS" not in claim.marks):
        return False
    aside = ("PAST", "LATER", "OR", "ABOUT", *(("CHANGE",) if statement.speech.memory else ()))
    return claim.is_firm and claim.marks.isdisjoint(aside)


def _was_asked_for(value: Value, statement: Statement, asked: Terms, requests: list[Speech]) -> bool:
    if statement.speech.voice is Voice.USER:
        return "CHANGE" in statement.speech.marks
    changes = (speech for speech in requests if "CHANGE" in speech.marks)
    is_changing = any(telling(speech.named & statement.claim.terms) for speech in changes)
    return is_changing or value.text.lower() in asked


def _shown(history: History) -> Iterator[_Shown]:
    for place, item, read, name in configuration_read(history):
        for setting in settings_in(name, read.lines):
            side = Side(name, "has", setting.line, item, place)
            yield _Shown(setting, terms_of_name(name), side, read.path)
    for step in history.steps[-60:]:
        line, output = step.command.line[:200], step.output
        is_read = step.result and any(isinstance(fact, FileRead) for fact in step.result.facts)
        if len(output) <= _SHORT_OUTPUT and not is_read and not line.startswith(("git diff", "git log", "git show")):
            for setting in (*settings_in(line, tuple(output.split("\n"))), *_branches(step)):
                yield _Shown(setting, terms_of_name(line), step.showing(setting.line), "")
    for place, item, fact in history.sightings:
        if isinstance(fact, GitSnapshot) and fact.branch:
            setting = Setting(_CURRENT, frozenset(), Value("branch", fact.branch), fact.branch)
            yield _Shown(setting, frozenset(), Side("git", "is on", fact.branch, item, place), "")


def _branches(step: Step) -> Iterator[Setting]:
    line, output = step.command.line, step.output
    if not line.startswith(("git ", "gh ")):
        return
    found = {"default": _DEFAULT_BRANCH.search(output), "current": _CURRENT_BRANCH.search(output)}
    if "--show-current" in line or "--abbrev-ref" in line or "defaultBranch" in line:
        role = "default" if "origin" in line or "default" in line else "current"
        found[role] = re.search(r"(?:origin/|\"name\": ?\"|^)([\w/.-]+)(?:\"|$)", output, re.M)
    for role, match in found.items():
        if match:
            yield Setting(frozenset((role,)), frozenset(), Value("branch", match[1]), match[0])


def _conflict(
    statement: Statement, value: Value, near: list[_Shown], history: History
) -> tuple[Conflict, Value] | None:
    claim, speech = statement.claim, statement.speech
    fits = [
        (fit, shown)
        for shown in near
        if (not shown.path or speech.governs(shown.path)) and (fit := _fit(claim, value, shown))
    ]
    alike = [other for other in claim.values if other.kind == value.kind]
    best = max((fit for fit, _ in fits), default=0)
    if not fits or any(
        not _differs(other, shown) for fit, shown in fits for other in alike if fit >= best - 0.15
    ):
        return None
    confidence, shown = max(fits, key=lambda pair: (pair[0], pair[1].side.place))
    if not speech.memory and (
        shown.side.place < speech.place or history.is_edited_between(speech.place, shown.side.place)
    ):
        return None
    if value.kind == "branch" and _moved(history, speech.place, shown.side.place):
        return None
    topic = Topic.SUMMARY_VS_FACT if speech.voice is Voice.SUMMARY else Topic.VALUE_CLASH
    subject = f"{value.product or named(shown.setting.key - {value.kind})} {value.kind}".strip()
    conflict = Conflict(topic, subject, confidence, statement.side, shown.side, is_ordered=not speech.memory)
    return conflict, shown.setting.value


def _moved(history: History, start: int, end: int) -> bool:
    lines = (step.command.line for step in history.steps_after(start, 200) if step.place <= end)
    return any("checkout" in line or "switch" in line for line in lines)


def _fit(claim: Claim, value: Value, shown: _Shown) -> float:
    """How sure it is that the setting is what the claim speaks of."""
    setting, other = shown.setting, shown.setting.value
    is_bare = other.kind == "count" and value.kind in _SCALES
    if (value.kind, value.product) != (other.kind, other.product) and not is_bare:
        return 0
    place = setting.key | setting.within | shown.source
    if value.kind == "branch":
        return _fit_of_branch(claim, setting)
    if are_apart(claim.terms, place) or are_apart(claim.terms, setting.key):
        return 0
    if _is_for_another_environment(claim, setting.within | (shown.source if shown.path else frozenset())):
        return 0
    if value.product:
        return 0.9 if shown.path else 0.75
    subject = subject_of(claim, value)
    key = setting.key - lexicon().markers - _UNSAID - {value.kind, "file"}
    unexplained = frozenset(
        term for term in subject - place - lexicon().verbs if not terms_of_name(term) <= place
    )
    if value.kind in ("port", "region"):
        is_other = key - reach(claim) - {"development"} or (unexplained and setting.within & lexicon().scoping - reach(claim))
        return UNDECIDED if is_other else 0.85 if not unexplained else 0.65 if shown.path else UNDECIDED
    said = key & (claim.context | spelt_out(claim))
    if not said or not key & spelt_out(claim):
        is_meant = setting.key & claim.terms or setting.key <= lexicon().markers
        return 0.65 if not key and is_meant and subject & place else 0
    if said != key:
        return 0.65 if len(said) > 1 and len(key - said) == 1 else UNDECIDED
    if len(key) > 1 or not unexplained:
        return 0.85 if value.kind not in NAMED else 0.7
    return 0.7 if subject & (place - key) or len(unexplained) == 1 else 0.6 if shown.path else UNDECIDED


def _is_for_another_environment(claim: Claim, place: Terms) -> bool:
    return bool(place & {"test", "staging"}) and _ENVIRONMENTS.isdisjoint(reach(claim))


def _fit_of_branch(claim: Claim, setting: Setting) -> float:
    is_default = bool(claim.terms & {"default", "bas", "trunk"} - {v for x in claim.values for v in x.spelt})
    if "default" in setting.key:
        return 0.85 * is_default
    is_current = claim.marks & {"NOW", "IN"} and not claim.terms & {"merge", "pr", "rebase", "push"}
    return 0.8 * bool(is_current and not is_default and "ORDER" not in claim.marks)


def _differs(stated: Value, shown: _Shown) -> bool:
    value = shown.setting.value
    if stated.kind == "version":
        return differ(stated, value)
    if shown.path:  # a setting is the limit itself, not something that stays within it
        stated = stated._replace(bound="")
    scales = _SCALES.get(stated.kind, (1,)) if value.kind == "count" else (1,)
    return all(differ(stated, value._replace(amount=value.amount * scale)) for scale in scales)
