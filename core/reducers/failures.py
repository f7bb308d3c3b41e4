"""Reading a log into its summary and its failures, by the patterns of `formats`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from inspector.core.reducers.formats import FORMATS, GENERAL, TRACEBACKS, Format
from inspector.core.reducers.frames import is_frame, is_in_library
from inspector.core.reducers.lines import EXIT, PROBED, indent_of

# What act, Docker Compose, Docker builds, Turborepo, CI logs and agents put before a line.
_RUNNER_PREFIX = re.compile(
    r"\[[^\]]{1,60}+\] ++\| ?|[a-z][\w.-]*-\d++ ++\| ?|#\d++ \d++\.\d++ "
    r"|[@\w/.-]++:(?:test|build|lint|typecheck): ?|\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z |Output: "
)
# Rules, underlines, and the numbered source lines around the one that is pointed at.
_DECORATION = re.compile(r"[\s^~|_=/⎯-]*+$|E\s*+$| {3,}+\d++ ?\|")
_WARNING = re.compile(r"(?:[^\s:]*+:\d[\d:]*+ (?:- )?| *+\d++:\d++ ++)?(?:[Ww]arning|note)\b")
_SCOPE = re.compile(r"::|\.| [›>] ")
_LAST_PASSES = 2


class Failure(Struct):
    """Its lines are given by their places in the log."""

    head: int
    name: str = ""
    heading: int | None = None
    messages: list[int] = field(default_factory=list)
    frames: list[int] = field(default_factory=list)
    is_warning: bool = False


class Log:
    def __init__(self, lines: Sequence[str]) -> None:
        self.probes = [_probe(line) if line else line for line in lines]
        self.summary: list[int] = []
        self.failures: list[Failure] = []
        self._is_claimed = bytearray(len(lines))
        distinct = set(self.probes)
        formats = [form for form in FORMATS if _is_shown(form, distinct)]
        self.is_recognised = bool(formats)
        # Summaries go first, so that no tool's failure runs on into the next tool's output.
        for form in formats:
            self.summary += self._claim(form.summary) + self._claim(form.passes)[-_LAST_PASSES:]
        for form in (*formats, TRACEBACKS, GENERAL):
            if form in formats or any(map(form.opens.match, distinct)):
                self._read(form)
        self.summary.sort()
        self.failures.sort(key=lambda failure: failure.head)

    def unclaimed(self) -> Iterator[tuple[int, str]]:
        """The lines that no format has accounted for."""
        return ((at, p) for at, p in enumerate(self.probes) if p and not self._is_claimed[at])

    def _claim(self, pattern: re.Pattern[str]) -> list[int]:
        found = [at for at, probe in self.unclaimed() if pattern.match(probe)]
        for at in found:
            self._is_claimed[at] = True
        return found

    def _read(self, form: Format) -> None:
        told: list[Failure] = []
        listed: dict[str, Failure] = {}
        logs: dict[str, Failure] = {}
        heading = None
        for at, probe in self.unclaimed():
            if match := form.runs.match(probe):
                self._follow(form, logs.setdefault(_name(match), Failure(at)), at)
            elif match := form.lists.match(probe):
                listed[_name(match)] = Failure(at, heading=heading)
                self._is_claimed[at] = True
            elif match := form.opens.match(probe) or form.resumes.match(probe):
                failure = logs.pop(_name(match), None) or Failure(at)
                failure.head, failure.name, failure.heading = at, _name(match), heading
                failure.is_warning = _WARNING.match(probe) is not None
                self._follow(form, failure, at)
                told.append(failure)
            elif form.heading.match(probe):
                heading = at
                self._is_claimed[at] = True
        self.failures += told + _only_listed(listed, told)
        # A crash or a timeout ends the run before the test is reported as failed.
        self.failures += [
            log for log in logs.values() if any(self._is_crash(form, at) for at in log.messages)
        ]

    def _is_crash(self, form: Format, at: int) -> bool:
        return form.resumes.match(self.probes[at]) is not None

    def _follow(self, form: Format, failure: Failure, start: int) -> None:
        """Claims the lines from `start` to the failure's end, and notes those that tell of it."""
        self._is_claimed[start] = True
        parent_indent, is_parent_kept, is_parent_library = PROBED, False, False
        for at in range(start + 1, len(self.probes)):
            probe = self.probes[at]
            if self._is_claimed[at] or _is_boundary(form, probe):
                return
            self._is_claimed[at] = True
            if _DECORATION.match(probe):
                parent_indent = parent_indent if probe else PROBED
                continue
            indent = indent_of(probe)
            if is_frame(probe):
                is_parent_library = is_in_library(probe)
                parent_indent, is_parent_kept = indent, not is_parent_library
                if is_parent_kept:
                    failure.frames.append(at)
                continue
            is_kept = form.keeps.match(probe) is not None
            if indent <= parent_indent:
                parent_indent, is_parent_kept, is_parent_library = indent, is_kept, False
            else:
                is_kept = is_kept or is_parent_kept
            if is_kept and not is_parent_library:
                failure.messages.append(at)


def _probe(line: str) -> str:
    prefix = _RUNNER_PREFIX.match(line, 0, 100)
    start = prefix.end() if prefix else 0
    return line[start : start + PROBED].rstrip()


def _is_shown(form: Format, probes: set[str]) -> bool:
    return any(map(form.signs.match, probes)) or any(map(form.summary.match, probes))


def _is_boundary(form: Format, probe: str) -> bool:
    patterns = (form.ends, form.opens, form.lists, form.runs, EXIT)
    return any(pattern.match(probe) for pattern in patterns)


def _name(match: re.Match[str]) -> str:
    return match[match.lastindex] if match.lastindex else ""


def _only_listed(listed: dict[str, Failure], told: Sequence[Failure]) -> list[Failure]:
    """Tests in different files may share a name, so each account answers for one entry."""
    accounts = Counter(_bare_name(failure.name) for failure in told)
    untold = []
    for name, failure in reversed(listed.items()):  # a cut takes the first accounts
        accounts[_bare_name(name)] -= 1
        if accounts[_bare_name(name)] < 0:
            untold.append(failure)
    return untold


def _bare_name(name: str) -> str:
    """Without the file, class or group, which a list and an account spell differently."""
    return _SCOPE.split(name)[-1]
