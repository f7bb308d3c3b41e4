"""A command with a short output, seen as a check on one claim."""

import re
from typing import NamedTuple

from inspector.core.findings.contradictions.history import Step
from inspector.core.findings.contradictions.language.claims import Claim
from inspector.core.findings.contradictions.language.lexicon import Terms
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.subjects import are_apart, spelt_out, telling

type Refutation = tuple[str, str]  # its subject, and the line that shows it

_SHORT_OUTPUT = 1_200  # a longer one holds a number for every purpose


class Look(NamedTuple):
    command: str
    lines: list[str]
    is_named: bool  # the command names something that the claim speaks of

    @property
    def is_search(self) -> bool:
        return self.command.startswith(("grep ", "rg ", "ag ", "git grep "))

    @property
    def arguments(self) -> list[str]:
        return [word.strip("'\"(-").replace("\\", "") for word in self.command.split()[1:]]

    @property
    def tally(self) -> str | None:
        """The number that a counting command printed."""
        is_counting = re.search(r"(?i)count|dbsize|llen|wc -l|grep -\w{0,3}c", self.command)
        firsts = (
            line.removeprefix("(integer) ").split()[0]
            for line in self.lines[:3]
            if len(line.split()) <= 2
        )
        return next(filter(str.isdigit, firsts), None) if is_counting else None


def look_at(claim: Claim, step: Step) -> Look | None:
    output, command = step.output, step.command.line[:300]
    if step.result is None or len(output) > _SHORT_OUTPUT:
        return None
    about = terms_of_name(command)
    if are_apart(claim.terms - {"test"}, about - {"test"}):
        return None
    lines = [line for whole in output.split("\n") if (line := whole.strip())]
    return Look(command, lines, not telling(spelt_out(claim)).isdisjoint(about))


def counted_in(line: str) -> Terms:
    """What a line counts more than none of."""
    counts = re.findall(r"(?<![\d./-])[1-9]\d{0,8} (?:to |tests? )?([A-Za-z]{3,20})", line)
    return frozenset().union(*map(terms_of_name, counts))
