"""A reply or a summary reports a success or a state, and a command's output shows otherwise."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks.deeds import acts_of
from inspector.core.findings.contradictions.checks.details import details_against, has_details
from inspector.core.findings.contradictions.conflict import Conflict, Topic
from inspector.core.findings.contradictions.history import History, Step, changes_things
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import are_apart, telling
from inspector.core.findings.contradictions.vocabulary import word_set
from inspector.core.findings.contradictions.vocabulary.states import STATES, State
from inspector.core.runs import Activity, activities_of, outcome_of

_NEARBY = 15  # commands on each side of a claim
_CHECKS = word_set("test build lint typecheck format")
_GOOD = word_set("pass clean green")
_BAD = word_set("fail error warning issu problem offens conflict")
_GENERAL = word_set("test pass clean green finish fix run unit edit result ok count local") | _CHECKS | _BAD
_NOT_A_REPORT = word_set("LATER MUST")
_ALIASES = {"type": "typecheck", "dependency": "install", "remote": "push", "rebase": "merge", "release": "publish"}
_NARRATIVE = 25  # claims; a longer summary also tells of what has since been put right
_PROSE = (".md", ".rst", ".txt", ".lock")


def against_results(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    if not history.steps:
        return
    for statement in statements_of(speeches, Voice.AGENT, Voice.SUMMARY):
        claim = statement.claim
        if claim.is_firm and claim.marks.isdisjoint(_NOT_A_REPORT) and not claim.before:
            yield from _of_success(statement, history)
            yield from _of_state(statement, history)
            yield from _of_detail(statement, history)
            if statement.speech.voice is Voice.SUMMARY:
                yield from _of_lack(statement, history)


def _conflict(statement: Statement, subject: str, confidence: float, step: Step, line: str) -> Conflict:
    sides = sorted((statement.side, step.showing(line)), key=lambda side: side.place)
    is_summary = statement.speech.voice is Voice.SUMMARY
    topic = Topic.SUMMARY_VS_FACT if is_summary else Topic.CLAIM_VS_RESULT
    return Conflict(topic, subject, confidence, sides[0], sides[1])


def _is_done(claim: Claim, terms: Terms) -> bool:
    """Whether it says, in the past tense, that one of `terms` has happened."""
    spellings = [word.raw.lower() for word in claim.words if word.term in terms]
    if any(not raw.isascii() for raw in spellings):
        return "NOW" in claim.marks or "已" in claim.sentence[:4] or not claim.terms.isdisjoint(("finish", "pass"))
    return any(raw.split()[0].endswith(("ed", "built", "ran", "wrote", "sent")) for raw in spellings)


def _says_good(claim: Claim) -> bool:
    if claim.forbids:
        is_absent = not claim.terms.isdisjoint(_BAD)
        return is_absent and (claim.terms.isdisjoint(_GOOD) or "DENY" not in claim.marks)
    if "fail" in claim.terms and "0" not in claim.terms or "ORDER" in claim.marks and claim.sentence.isascii() and "ALWAYS" not in claim.marks:
        return False
    spellings = {word.raw.lower() for word in claim.words}
    return not claim.terms.isdisjoint(_GOOD) or not spellings.isdisjoint(("通过", "compiles", "builds"))


def _admits_failure(speech: Speech) -> bool:
    return any(
        claim.terms & _GOOD and "DENY" in claim.marks if claim.forbids else "fail" in claim.terms and not claim.terms & {"fix", "0"}
        for claim in speech.claims
    )


def _successes(claim: Claim) -> set[str]:
    """The activities that the claim says went well."""
    about = {_ALIASES.get(term, term) for term in claim.terms}
    for word in claim.words:
        if word.term not in lexicon().markers and word.raw.isascii():
            about.update(activities_of(word.code or word.raw.lower()))
    about &= set(Activity)
    if _says_good(claim):
        return about
    if claim.forbids:
        return set()
    done = {name for name in about - _CHECKS | about & {"build"} if _is_done(claim, frozenset((name,)))}
    if "remote" in claim.terms and "NOW" in claim.marks:
        done.add("push")
    if "finish" in claim.terms:
        done |= about - {"test"}
    return done | (about & {"migration"} if _is_done(claim, word_set("apply run finish")) else set())


def _of_success(statement: Statement, history: History) -> Iterator[Conflict]:
    claim, speech = statement.claim, statement.speech
    if not (_says_good(claim) or _is_done(claim, claim.terms) or {"remote", "NOW"} <= claim.terms | claim.marks):
        return
    if "ALL" not in claim.marks and _admits_failure(speech):
        return
    activities = _successes(claim)
    earlier = history.steps_before(speech.place, _NEARBY) if speech.voice is Voice.AGENT else []
    later = list(history.steps_while_unchanged(speech.place, _NEARBY))
    for activity in sorted(activities):
        runs = [
            next((step for step in steps if _is_run_of(activity, step, claim)), None)
            for steps in (earlier, later)
        ]
        for step in filter(None, runs):
            if line := _failure_of(step, activity, statement):
                is_unchecked = history.is_edited_between(step.place, speech.place)
                if step is runs[0] and (_is_settled(step, earlier) or (runs[1] and not _failure_of(runs[1], activity, statement))):
                    continue
                yield _conflict(statement, activity, 0.7 if is_unchecked else 0.9, step, line)
                break
    if not activities and earlier:
        yield from _of_last_command(statement, earlier[0], history)


def _is_settled(failure: Step, earlier: list[Step]) -> bool:
    """Whether a command of no known sort has succeeded since: it may have been the same check."""
    since = (step for step in earlier if step.place > failure.place)
    outcomes = (outcome_of(s.output) for s in since if not activities_of(s.command.line))
    return any(outcome and outcome.passed for outcome in outcomes)


def _is_run_of(activity: str, step: Step, claim: Claim) -> bool:
    line = step.command.line
    found = activities_of(line)
    is_same = activity in found or (activity == "build" and Activity.TYPECHECK in found)
    about = terms_of_name(line) - _CHECKS
    return is_same and not are_apart(claim.terms - _CHECKS, about)


def _failure_of(step: Step, activity: str, statement: Statement) -> str | None:
    claim, place = statement.claim, statement.speech.place
    if step.result is None:
        return None
    line = step.command.line
    outcome = outcome_of(step.result.text, step.result.failed and "|" not in line)
    found = activities_of(line)
    # In a chain, a failure anywhere means that the last command did not succeed.
    if not outcome or outcome.passed or (len(found) > 1 and found[-1] != activity):
        return None
    if "o tests" in outcome.line and step.place > place:  # it shows nothing about an earlier run
        return None
    if activity == "test" and claim.marks.isdisjoint(("ALL", "ALWAYS")):
        part = frozenset(t for t in telling(claim.terms) - _GENERAL if not t[0].isdigit())
        failing = " ".join([line, *(row for row in step.output.split("\n") if "fail" in row.lower())][:9])
        if part and not any(part & terms_of_name(word) or word in part for word in failing.split()):
            return None
    return outcome.line


def _of_last_command(statement: Statement, step: Step, history: History) -> Iterator[Conflict]:
    """ "The backup succeeded", right after a command that names it has failed."""
    claim, speech = statement
    if speech.place != step.place + 2 or not speech.marks.isdisjoint(("DENY", "LATER", "MAYBE")):
        return
    if speech.named & _BAD or not (changes_things(step.command.line) or _says_good(claim)):
        return
    command = step.command.line
    shared = telling(claim.terms) & (terms_of_name(command) | acts_of(command, step.command.folder))
    is_verdict = claim.terms <= {"finish", "pass"}
    if (shared or is_verdict) and (line := _failure_of(step, "", statement)):
        yield _conflict(statement, min(shared, default="last command"), 0.75, step, line)


def _of_state(statement: Statement, history: History) -> Iterator[Conflict]:
    claim, speech = statement.claim, statement.speech
    said = claim.terms | claim.marks | {word.raw.lower() for word in claim.words}
    states = [state for state in STATES if _reports(claim, said, state)]
    is_removal = _is_removal(claim)
    if not states and not is_removal:
        return
    for step in _looks_around(speech, history):
        for state in states:
            if line := _refutation(state, claim, step):
                yield _conflict(statement, state.name, 0.8, step, line)
        if is_removal and (line := _remnant(claim, step)):
            yield _conflict(statement, "removal", 0.75, step, line)


def _looks_around(speech: Speech, history: History) -> list[Step]:
    """The commands that saw the project as it was when this was said."""
    before = history.steps_before(speech.place, 1) if speech.voice is Voice.AGENT else []
    return [
        *(step for step in before if not history.is_edited_between(step.place, speech.place)),
        *history.steps_while_unchanged(speech.place, _NEARBY),
    ]


def _of_detail(statement: Statement, history: History) -> Iterator[Conflict]:
    if has_details(statement.claim):
        for step in _looks_around(statement.speech, history):
            for subject, line in details_against(statement.claim, step):
                yield _conflict(statement, subject, 0.75, step, line)


def _of_lack(statement: Statement, history: History) -> Iterator[Conflict]:
    """A summary says that something fails or is not done, and it works with nothing changed."""
    claim, speech = statement
    is_failing = "fail" in claim.terms and not claim.forbids and claim.terms.isdisjoint(("fix", "0"))
    is_unwritten = claim.forbids and claim.terms <= {"test", "add"} and "YET" in claim.marks
    if "test" not in claim.terms or "PAST" in claim.marks or not (is_failing or is_unwritten):
        return
    if len(speech.claims) > _NARRATIVE or not speech.named.isdisjoint(_GOOD):
        return
    for step in history.steps_while_unchanged(speech.place, _NEARBY):
        outcome = outcome_of(step.output) if _is_run_of("test", step, claim) else None
        if outcome and outcome.passed and "/" not in step.command.line.replace("./...", ""):
            yield _conflict(statement, "test", 0.7, step, outcome.line)
        if outcome:
            return


def _reports(claim: Claim, said: Terms, state: State) -> bool:
    groups = [frozenset(group.split("|")) for group in state.said.split()]
    if not all(group & said for group in groups) or (claim.forbids and state.name != "audit"):
        return False
    verbs = frozenset().union(*groups) & lexicon().verbs & claim.terms
    return not verbs or "running" in said or len(groups) > 1 and "pass" in said or _is_done(claim, verbs)


def _refutation(state: State, claim: Claim, step: Step) -> str | None:
    command = step.command.line[:300]
    if state.probes and word_set(state.probes).isdisjoint(command.split()):
        return None
    numbers = {term for term in claim.terms if term.isdigit() and len(term) > 1}
    asked = set(re.findall(r"\b\d{2,}\b", command))
    if numbers and asked and numbers.isdisjoint(asked):
        return None
    for whole in step.output.split("\n")[:100]:
        line = whole.strip()[:300]
        if re.search(state.refuted_by, line) and _is_about(state, claim, line, command, numbers):
            return line
    return None


def _is_about(state: State, claim: Claim, line: str, command: str, numbers: set[str]) -> bool:
    if state.name == "migration":
        return not numbers or not re.search(r"\d{3}", line) or any(n in line for n in numbers)
    if not state.needs_subject:
        return True
    if state.name == "file":
        return any(value.kind == "path" and value.text in line for value in claim.values)
    subject = telling(claim.terms) - lexicon().verbs
    shown = f"{line} {command}" if state.probes else line
    if are_apart(claim.terms, terms_of_name(shown)):
        return False
    is_unnamed = bool(state.probes) and subject <= {"healthy", "container", "development", "port"}
    return is_unnamed or bool(subject & terms_of_name(shown)) or any(n in shown for n in numbers)


def _is_removal(claim: Claim) -> bool:
    if claim.forbids:
        return "reference" in claim.terms or bool(re.search(r"(?i)\bleft\b|remain|no more|残留|不再", claim.sentence))
    is_gone = "remove" in claim.terms and _is_done(claim, frozenset(("remove",)))
    return is_gone or ("CHANGE" in claim.marks and not claim.marks.isdisjoint(("ALL", "ALWAYS")))


def _remnant(claim: Claim, step: Step) -> str | None:
    """A hit in code from a search for what is said to be gone."""
    program, *arguments = step.command.line[:300].removeprefix("git ").split() or [""]
    sought = next((word.strip("'\"") for word in arguments if word[0] != "-"), "").replace("\\", "")
    if program not in ("grep", "rg", "ag") or len(sought) < 3:
        return None
    is_total = not claim.marks.isdisjoint(("ALL", "ALWAYS", "NOT", "DENY"))
    cut = next((at for at, w in enumerate(claim.words) if w.raw in ("to", "with") and at > 1), None)
    gone = claim.words[:cut] if "CHANGE" in claim.marks else claim.words
    names = [word.raw.removesuffix("()") for word in gone if word.term not in lexicon().markers]
    if not any(len(name) > 2 and name.isascii() and sought.rstrip("(") in (name, name.removesuffix("s")) for name in names):
        return None
    places = [value.text for value in claim.values if value.kind == "path"]
    for line in step.output.split("\n")[:50]:
        path, _, text = line.partition(":")
        is_code = not path.endswith(_PROSE) and not text.lstrip("0123456789: ").startswith(("#", "//"))
        if is_code and sought in text and (any(p in path for p in places) if places else is_total or "remove" in claim.terms):
            return line.strip()[:300]
    return None
