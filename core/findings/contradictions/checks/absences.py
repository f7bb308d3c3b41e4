"""Memory names a command or a path that turns out not to exist; a summary, words never said."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.conflict import Conflict, Topic
from inspector.core.findings.contradictions.history import History, Step
from inspector.core.findings.contradictions.statements import Speech, Statement, Voice, statements_of
from inspector.core.findings.contradictions.subjects import are_qualified_apart, named, nouns, telling
from inspector.core.findings.contradictions.vocabulary.states import ABSENT

_STILL = re.compile(r"still (?:broken|fail|crash|happen|n[o']t|doesn|can|get|see|there)|(?:还是|仍然|依然)(?:不|报错|失败|有|会|没)")
_DISOWNS = re.compile(
    r"\bI (?:never|didn['’]?t|did not|haven['’]?t) (?:ever |actually )?(?:sa[iy]|agree|ask|approve|t[eo]l|want|cho|pick|decide|sign|ok)"
    r"|\b(?:not|never) what I (?:said|asked|meant)|\bwe never (?:agree|decide)|我(?:从来|从|可|并)?[没未]有?(?:说|同意|答应|让|要求|批准|确认)",
    re.I,
)


def against_absences(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    yield from _disowned(speeches)
    if not any(speech.memory for speech in speeches):
        return
    for step in history.steps[-100:]:
        if absent := _absent(step, history):
            name, line = absent
            for statement in statements_of(speeches, Voice.MEMORY):
                claim = statement.claim
                is_current = not claim.forbids and claim.marks.isdisjoint(("IF", "UNLESS", "PAST", "LATER"))
                is_here = step.command.folder == (statement.speech.folder or history.folder)
                if name in claim.sentence and is_current and is_here and any(
                    word.raw.strip("./") == name.strip("./") and (word.code or "/" in word.raw) and word.code in step.command.line
                    for word in claim.words
                ) and not claim.terms & {"add", "generate"}:
                    sides = statement.side, step.showing(line)
                    yield Conflict(Topic.MEMORY_VS_EVIDENCE, name, 0.8, *sides)
                    break


def _absent(step: Step, history: History) -> tuple[str, str] | None:
    output = step.output[:600]
    if step.command.line.startswith("cd ") or not any(sign in output for sign in ("No ", "ot ", "issing", "no such")):
        return None
    for line in output.split("\n"):
        for pattern in ABSENT:
            if (found := re.search(pattern, line)) and found[1] in step.command.line:
                later = history.steps_after(step.place, 100)
                if not any(found[1] in again.command.line and again.output[:600] != output for again in later):
                    return found[1], line.strip()
    return None


def _unfixed(summarised: list[Statement], complaint: Statement) -> Iterator[Conflict]:
    if not _STILL.search(complaint.claim.sentence) or not complaint.claim.is_firm:
        return
    for statement in summarised:
        claim = statement.claim
        shared = nouns(claim.terms & complaint.claim.terms) - {"bug", "error", "fail"}
        is_fixed = "fix" in claim.terms and claim.is_firm and not claim.forbids and claim.marks.isdisjoint(("LATER", "MUST"))
        if shared and is_fixed and statement.speech.place < complaint.speech.place and re.search("(?i)fixed|resolved|已|了", claim.sentence) and not are_qualified_apart(claim, complaint.claim):
            yield Conflict(Topic.SUMMARY_VS_FACT, named(shared), 0.7, statement.side, complaint.side)


def _disowned(speeches: Sequence[Speech]) -> Iterator[Conflict]:
    summarised = list(statements_of(speeches, Voice.SUMMARY))
    for denial in statements_of(speeches if summarised else (), Voice.USER):
        yield from _unfixed(summarised, denial)
        if not denial.claim.forbids or not _DISOWNS.search(denial.claim.sentence):
            continue
        about = telling(denial.claim.context) - {"ask"}
        earlier = [s for s in summarised if s.speech.place < denial.speech.place]
        closest = max(earlier, key=lambda s: len(s.claim.terms & about), default=None)
        if closest and (shared := closest.claim.terms & about) and closest.claim.is_firm:
            yield Conflict(Topic.SUMMARY_VS_FACT, named(shared), 0.85, closest.side, denial.side)
