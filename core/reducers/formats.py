"""What the output of each known tool looks like.

Patterns match at the start of a line. Their repeats are possessive or bounded, or have only a
fixed text after them, so that none takes more than linear time.
"""

import re

from msgspec import Struct

Pattern = re.Pattern[str]


def _any_of(*patterns: str) -> Pattern:
    return re.compile("|".join(patterns))


_NEVER = _any_of(r"(?!)")
_ANYTHING = _any_of("")
_UNINDENTED = _any_of(r"\S")


class Format(Struct, frozen=True):
    """In `opens`, `lists` and `runs`, the group that matches is the test's name."""

    signs: Pattern = _NEVER  # proves the format, as a summary does
    summary: Pattern = _NEVER
    passes: Pattern = _NEVER  # a summary of one part that went well; only the last ones stay
    heading: Pattern = _NEVER  # names the file of the failures below it
    opens: Pattern = _NEVER  # the first line of a failure
    resumes: Pattern = _NEVER  # starts one only if none is open, as when its head was cut off
    lists: Pattern = _NEVER  # names a failure that may be told in full elsewhere
    runs: Pattern = _NEVER  # starts a test's log, which matters only if that test fails
    keeps: Pattern = _ANYTHING  # inside a failure, with the lines indented under it
    ends: Pattern = _UNINDENTED  # the first line after a failure


_EXCEPTION = r"(?:[a-z_][\w]*+\.)*+(?:[A-Z]\w{0,60})?(?:Error|Exception)(?: \[\w++\])?(?::|$)"
_PLACE = r"[^\s:]++:\d++"
_JS_CONTRAST = r" *+(?:[-+] )?(?:Expected|Received)\b"
_PYTEST_COUNTS = r"(?:=++ )?(?:\d++ (?:subtests )?[a-z]++(?:, | (?=in)))++in \d++\.\d++ ?s"
_PYTEST_HEAD = r"_{3,}+ (?:ERROR (?:at \w++ of|collecting) )?(.+) _{3,}+$"
_PYTEST_ID = r"([^\s:]+\.py(?:::[^\s\[]++(?:\[[^\]]*+\])?|(?= |$)))"

PYTEST = Format(
    signs=_any_of(r"=++ (?:test session starts|FAILURES|ERRORS|short test summary info) ="),
    summary=_any_of(
        _PYTEST_COUNTS,
        r"(?:=++ )?no tests ran in ",
        r"!{3,}+ \w",
        r"FAIL Required test coverage",
        r"TOTAL ++\d[\d ]*+%",
    ),
    opens=_any_of(_PYTEST_HEAD, r"_ (?!_)(.{60,}) _$", r"__ (.{60,}) __?$"),
    resumes=_any_of(r"[E>]   "),
    lists=_any_of(
        rf"(?:\[gw\d++\] \[[ \d]++%\] )?(?:FAILED|ERROR) {_PYTEST_ID}",
        rf"{_PYTEST_ID} (?:FAILED|ERROR)\b",
    ),
    keeps=_any_of(
        r"[E>](?: |$)", rf"{_PLACE}:", _EXCEPTION, r"(?:Expected|Got)\b", r"\[XPASS", r"Failed: "
    ),
    ends=_any_of(r"={3,}+ \w", r"-++ (?:coverage|generated)"),
)

UNITTEST = Format(
    summary=_any_of(r"Ran \d++ tests? in \d", r"FAILED \((?:failures|errors)=", r"OK \(skipped="),
    passes=_any_of(r"OK$"),
    opens=_any_of(r"(?:FAIL|ERROR): (\w++ \(.*)"),
    ends=_any_of(r"={70}$"),
)

JEST = Format(
    signs=_any_of(r"  ● .* › ", r"  ● Test suite failed"),
    summary=_any_of(r"(?:Test Suites|Tests): ++\d", r"Snapshots: ++\d++ failed", r"Jest: "),
    heading=_any_of(r" ?FAIL ++\S"),
    opens=_any_of(r" {0,2}● (?!Console$)(.+)"),
    resumes=_any_of(_JS_CONTRAST),
    lists=_any_of(r" ++✕ ((?:(?! \(\d++ m?s\)).)++)"),
    ends=_any_of(r"\S", r" (?:PASS|FAIL) ", r"  ● Console$", r"  console\.\w++$"),
)

VITEST = Format(
    signs=_any_of(r"⎯++ (?:Failed|Unhandled) "),
    summary=_any_of(r" *+(?:Test Files|Tests|Errors)  ++(?:\d++ [a-z]|no tests)"),
    opens=_any_of(r" FAIL  (.+)", r"⎯++ (?:Unhandled Rejection|Uncaught Exception|Startup Error)"),
    resumes=_any_of(_JS_CONTRAST),
    lists=_any_of(r" ++× ((?:(?! \d++ms$).)++)"),
    ends=_any_of("⎯"),
)

GO = Format(
    signs=_any_of(
        r" *+--- (?:FAIL|PASS): ", r"ok  \t\S", r"goroutine \d++ \[", r"[^\s:]+\.go:\d++:\d++: "
    ),
    summary=_any_of(r"FAIL\t\S"),
    passes=_any_of(r"ok  \t\S"),
    opens=_any_of(r" *+--- FAIL: (\S++)", r"(?:vet: )?[^\s:]+\.go:\d++:\d++: "),
    resumes=_any_of(r"panic: ", r"fatal error: ", r"WARNING: DATA RACE"),
    runs=_any_of(r"=== (?:RUN|CONT|NAME) ++(\S++)"),
    keeps=_any_of(r"(?!goroutine \d|created by |[^\s(]++\(.*\)$)"),
    ends=_any_of(r" *+--- (?:PASS|SKIP)", r"=== ", r"(?:PASS|FAIL)$", r"[#?] "),
)

CARGO_TEST = Format(
    signs=_any_of(r"running \d++ tests?$", r"test result: "),
    summary=_any_of(r"test result: FAILED", r"error: (?:doc)?test failed"),
    passes=_any_of(r"test result: ok\. (?!0 passed)"),
    opens=_any_of(r"---- (.+) stdout ----$"),
    resumes=_any_of(r"thread '.*panicked at "),
    lists=_any_of(r"test (.+) \.\.\. FAILED$"),
    keeps=_any_of(r"(?! *+\d++: |stack backtrace:|note: .*RUST_BACKTRACE)"),
    ends=_any_of(r"failures:$", r"test \S++ \.\.\. "),
)

RUSTC = Format(
    signs=_any_of(r" *+--> [^\s:]+\.rs:\d", r" ++(?:Compiling|Checking) \S++ v\d"),
    summary=_any_of(r"error: (?:could not compile|aborting due)"),
    passes=_any_of(r" ++Finished .* target\(s\) in ", r"warning: `.* generated \d++ warning"),
    opens=_any_of(r"(?:error|warning)(?:\[\w++\])?: "),
    keeps=_any_of(r"[ \d]*+\|", r" *+= (?!note: `#\[)", r"(?:help|note): ", r"Caused by", r"  \w"),
    ends=_any_of(r"Some errors", r"For more information", r" ++(?:Compiling|Checking|Running) "),
)

_TSC_ROW = _any_of(r"(?:.*[:-] )?error TS\d++: ")
TSC = Format(
    signs=_TSC_ROW,
    summary=_any_of(r"Found \d++ errors?(?: in (?:the same file|\d++ files\.|\S++$)|\. Watching)"),
    opens=_TSC_ROW,
)

_ESLINT_ROW = _any_of(r" *+\d++:\d++  ++(?:error|warning|Error:|Warning:) ")
ESLINT = Format(
    signs=_ESLINT_ROW,
    summary=_any_of(r"✖ \d++ problems? "),
    heading=_any_of(r"(?:[A-Z]:)?[^\s:][^:]*\.\w{1,6}$"),
    opens=_ESLINT_ROW,
    ends=_ANYTHING,
)

_RUFF_RULE = r"(?:[A-Z]{1,5}\d{3,4} |[a-z]++(?:-[a-z\d]++)++: |unformatted: )"
_RUFF_ROW = rf"{_PLACE}:\d++: (?:{_RUFF_RULE}|SyntaxError)"
RUFF = Format(
    signs=_any_of(_RUFF_ROW, r" *+--> [^\s:]+\.(?:pyi?|ipynb):"),
    summary=_any_of(
        r"Found \d++ errors?(?:\.$| \(\d++ fixed)",
        r"All checks passed!",
        r"\[\*\] \d++ fixable",
        r"\d++ files? (?:would be reformatted|reformatted|already formatted|left unchanged)",
    ),
    opens=_any_of(_RUFF_ROW, _RUFF_RULE, r"Would reformat: "),
    keeps=_NEVER,
    ends=_any_of(r"$"),
)

# The form that mypy, pyright and C compilers share.
_DIAGNOSTIC = rf" *+{_PLACE}(?::\d++){{0,3}}(?::| -) (?:fatal )?(?:error|warning): "
MYPY = Format(
    signs=_any_of(_DIAGNOSTIC),
    summary=_any_of(
        r"Found \d++ errors? in \d++ files? \(",
        r"Success: no issues found",
        r"\d++ errors?, \d++ warnings?, \d++ (?:information|note)",
    ),
    opens=_any_of(_DIAGNOSTIC, r"[^\s:]+\.pyi?: error: "),
    resumes=_any_of(rf"{_PLACE}(?::\d++)?: note: "),
    # A wrapped message ends in its code.
    ends=_any_of(r"(?!.*: note: |.*\[[a-z-]++\]$)\S"),
)

_NPM_ERROR = r"npm (?:error|ERR!)"
NPM = Format(
    signs=_any_of(_NPM_ERROR),
    summary=_any_of(
        r"(?:added|removed|changed) \d++ packages?\b",
        r"up to date(?:,| in) ",
        r"(?:found )?\d++ (?:\w++ severity )?vulnerabilit",
    ),
    resumes=_any_of(_NPM_ERROR),
    keeps=_any_of(rf"{_NPM_ERROR} ++(?!A complete log|For a full report|at |.*[/\\]_logs[/\\])"),
    ends=_any_of(rf"(?!{_NPM_ERROR})"),
)

PIP = Format(
    signs=_any_of(
        r"Collecting [\w.-]++(?:$|[=<>~!\[]| \(from)",
        r"Requirement already satisfied",
        r" *+error: subprocess-exited-with-error",
    ),
    summary=_any_of(r"Successfully installed \S", r"ERROR: No matching distribution"),
    passes=_any_of(r"Requirement already satisfied: (?!.*\(from )"),
    opens=_any_of(r"ERROR: ", r" *+error: "),
    keeps=_any_of(r"(?! *+note: This (?:error originates|is an issue))"),
    ends=_any_of(r"To fix this", r"\[notice\]", r"WARNING: ", r"Collecting ", r"Installing "),
)

# Earlier formats have first claim on a line.
FORMATS = (PYTEST, UNITTEST, VITEST, JEST, GO, CARGO_TEST, RUSTC, TSC, ESLINT, RUFF, MYPY, NPM, PIP)

# These two read whatever the formats above have left.
TRACEBACKS = Format(
    opens=_any_of(r" *+Traceback \(most recent call last\)"),
    keeps=_any_of(r" *+[\w.]++(?::|$)"),
    ends=_any_of(r"$", r"(?![\w.]++(?::|$))\S"),
)
GENERAL = Format(
    opens=_any_of(
        rf"(?:Uncaught )?{_EXCEPTION}",
        r"(?:error|fatal|panic)(?:\[\w++\])?: ",
        r"(?:\[?\d[\d:.,TZ+/ -]{7,32}+\]? ?)?\[?(?:ERROR|FATAL|CRITICAL|FAILED|FAIL)\b",
        r"Exception in thread ",
        r"Caused by: ",
        r"not ok \d",
        r"\(fail\) ",
        r"[^\s:]++: (?:(?:fatal )?error: |.*(?:command not found|No such file or directory)$)",
    ),
    ends=_any_of(r"(?!Require stack:|- )\S", r"$"),
)
