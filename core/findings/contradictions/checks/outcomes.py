"""A reply or a summary reports a success or a state, and a command's output shows otherwise."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks import reports
from inspector.core.findings.contradictions.checks.deeds import acts_of
from inspector.core.findings.contradictions.checks.looks import Refutation, look_at
from inspector.core.findings.contradictions.checks.numbers import numbers_against
from inspector.core.findings.contradictions.checks.presence import presence_against
from inspector.core.findings.contradictions.checks.states import opposite_states, states_against
from inspector.core.findings.contradictions.conflict import Conflict
from inspector.core.findings.contradictions.history import History, Step
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import Speech, Statement, Voice
from inspector.core.findings.contradictions.subjects import are_apart, nouns, spelt_out, telling
from inspector.core.findings.contradictions.vocabulary import states, word_set
from inspector.core.runs import Activity, activities_of, outcome_of

_NEARBY = 15  # commands before a claim among which its run is sought
_NEXT = 5  # commands after a claim that are taken to be looking into it
_ENDING = word_set("remove kill disable move")  # after these, "not found" is success
_GENERAL = (
    word_set("test finish fix unit edit result") | reports.CHECKS | reports.GOOD | reports.BAD
)


def against_results(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    for speech in speeches if history.steps else ():
        if speech.voice in (Voice.AGENT, Voice.SUMMARY):
            yield from _Hearing(speech, history).conflicts()


class _Hearing:
    """One text, and the commands that saw the project as it was when the text was written."""

    def __init__(self, speech: Speech, history: History) -> None:
        self._speech, self._history = speech, history
        is_reply = speech.voice is Voice.AGENT
        self._earlier = history.steps_before(speech.place, _NEARBY) if is_reply else []
        self._later = list(history.steps_while_unchanged(speech.place, _NEXT))
        self._last = [step for step in self._earlier[:1] if step.place + 2 == speech.place]

    def conflicts(self) -> Iterator[Conflict]:
        for claim in self._speech.claims if self._earlier or self._later else ():
            if not claim.is_firm or claim.marks & {"LATER", "MUST"} or claim.before:
                continue
            for confidence, step, (subject, line) in self._refutations(claim):
                statement = Statement(claim, self._speech)
                yield statement.against(step.showing(line), subject, confidence)

    def _refutations(self, claim: Claim) -> Iterator[tuple[float, Step, Refutation]]:
        if reports.assures(claim):
            yield from self._failed_runs(claim)
        if reports.assures(claim) or ("IS" in claim.marks and not claim.forbids):
            yield from self._troubles(claim)
        for step in self._last + self._later:
            yield from ((0.8, step, found) for found in states_against(claim, step))
            is_pointed = self._speech.is_brief or reports.names_in(claim)
            if is_pointed and (look := look_at(claim, step)):
                for check in (presence_against, numbers_against, opposite_states):
                    yield from ((0.7, step, found) for found in check(claim, look))
        if self._speech.voice is Voice.SUMMARY and self._speech.is_brief:
            yield from self._passed_runs(claim)

    def _failed_runs(self, claim: Claim) -> Iterator[tuple[float, Step, Refutation]]:
        if "ALL" not in claim.marks and reports.admits_failure(self._speech):
            return
        for activity in sorted(reports.successes(claim)):
            before, after = (
                _first_run(activity, steps, claim) for steps in (self._earlier, self._later)
            )
            if after and (line := _failure_of(after, activity, claim)) and "o tests" not in line:
                yield 0.85, after, (activity, line)
            elif before and not after and not self._is_settled(before):
                is_unchecked = self._history.is_edited_between(before.place, self._speech.place)
                if line := _failure_of(before, activity, claim):
                    yield 0.7 if is_unchecked else 0.9, before, (activity, line)

    def _is_settled(self, run: Step) -> bool:
        """Whether a command of no known sort has succeeded since: it may be the same check."""
        since = (step for step in self._earlier if step.place > run.place)
        outcomes = (outcome_of(s.output) for s in since if not activities_of(s.command.line))
        return any(outcome and outcome.passed for outcome in outcomes)

    def _troubles(self, claim: Claim) -> Iterator[tuple[float, Step, Refutation]]:
        """All is said to be well, right beside an output that shows trouble."""
        if not self._speech.is_brief or claim.terms & _ENDING:
            return
        before = self._last if reports.is_untroubled(self._speech) else []
        for step in before + self._later[:1]:
            command, line = step.command.line, _trouble_in(step)
            if not line or _is_said(line, self._speech):
                continue
            is_other_work = activities_of(command) and reports.successes(claim) & reports.CHECKS
            doing = terms_of_name(command) | acts_of(command, step.command.folder)
            if is_other_work or are_apart(
                claim.terms, terms_of_name(command) | terms_of_name(line)
            ):
                continue
            shared = telling(spelt_out(claim)) & doing - {"test"}
            if (
                self._reports_on(claim, shared)
                if step in before
                else _looks_into(claim, command, line)
            ):
                yield 0.7, step, (min(shared, default="last command"), line)

    def _reports_on(self, claim: Claim, shared: Terms) -> bool:
        """Whether the claim is about the command that came right before it."""
        is_of_edits = "ME" in claim.marks or claim.terms & {"edit", "add", "fix"}
        is_verdict = claim.terms & reports.ASSURING or not is_of_edits
        is_last_word = is_verdict and self._history.ends_a_turn(self._speech.place)
        return bool(shared or reports.says_good(claim) or (is_last_word and reports.assures(claim)))

    def _passed_runs(self, claim: Claim) -> Iterator[tuple[float, Step, Refutation]]:
        """Tests are said to fail or not to exist, and they pass with nothing changed."""
        is_failing = "fail" in claim.terms and not claim.forbids and "0" not in claim.terms
        is_unwritten = claim.forbids and claim.terms <= {"test", "add"} and "YET" in claim.marks
        is_over = "PAST" in claim.marks or self._speech.named & (reports.GOOD | {"fix"})
        if "test" in claim.terms and (is_failing or is_unwritten) and not is_over:
            step = _first_run("test", self._later, claim)
            outcome = outcome_of(step.output) if step else None
            if (
                step
                and outcome
                and outcome.passed
                and "/" not in step.command.line.replace("./...", "")
            ):
                yield 0.7, step, ("test", outcome.line)


def _is_said(line: str, speech: Speech) -> bool:
    """Whether the text takes up the line: its status code, or what it complains of."""
    complaint = nouns(terms_of_name(line.partition(":")[2])) - reports.BAD - lexicon().products
    is_repeated = len(complaint & speech.named) > 1 and speech.voice is Voice.AGENT
    return is_repeated or not speech.named.isdisjoint(re.findall(r"\b[45]\d\d\b", line))


def _looks_into(claim: Claim, command: str, line: str) -> bool:
    """Whether a later command, and its line of trouble, are about what the claim says."""
    names = [name.rstrip("/") for name in reports.names_in(claim)]
    if "CHANGE" in claim.marks:  # only a renamed thing's new name has to be there
        return len(names) > 1 and names[-1] in line
    shared = nouns(spelt_out(claim)) & (terms_of_name(command) | terms_of_name(line))
    is_named = any(name in command or name in line for name in names) if names else shared
    return bool(is_named) and reports.assures(claim) and not activities_of(command)


def _trouble_in(step: Step) -> str | None:
    command, output = step.command.line, step.output
    if (
        step.result is None
        or len(output) > 2_000
        or step.result.facts
        or command.startswith(states.SHOWS_TEXT)
    ):
        return None
    if outcome := outcome_of(output, step.result.failed and "|" not in command):
        return None if outcome.passed else outcome.line
    pattern = states.DIFFERENCE if command.startswith(("diff", "cmp")) else states.TROUBLE
    lines = (line.strip() for line in output.split("\n"))
    return next(
        (line for line in lines if re.search(pattern, line) and "warn" not in line.lower()), None
    )


def _first_run(activity: str, steps: list[Step], claim: Claim) -> Step | None:
    for step in steps:
        found = activities_of(line := step.command.line)
        is_same = activity in found or (activity == "build" and Activity.TYPECHECK in found)
        if is_same:
            doing = terms_of_name(line) | acts_of(line, step.command.folder) & lexicon().scoping
            if not are_apart(claim.terms - reports.CHECKS, doing - reports.CHECKS):
                return step
    return None


def _failure_of(step: Step, activity: str, claim: Claim) -> str | None:
    line, found = step.command.line, activities_of(step.command.line)
    outcome = step.result and outcome_of(step.result.text, step.result.failed and "|" not in line)
    # In a chain, a failure anywhere means only that the last command did not succeed.
    if not outcome or outcome.passed or (len(found) > 1 and found[-1] != activity):
        return None
    counts = (f"{value.text} pass" for value in claim.values)
    if "ALL" not in claim.marks and any(count in step.output for count in counts):
        return None  # it says how many passed, and that many did
    part = {term for term in telling(claim.terms) - _GENERAL if not term[0].isdigit()}
    if activity == "test" and part and claim.marks.isdisjoint(("ALL", "ALWAYS")):
        failing = [row for row in step.output.split("\n") if "fail" in row.lower()]
        words = " ".join([line, *failing[:9]])[:2_000].split()
        if not any(part & terms_of_name(word) or word in part for word in words):
            return None
    return outcome.line
