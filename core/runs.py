"""What a command is for, such as testing or building, and whether its output shows success."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from inspector.core.shell import LINES_KEPT, Invocation, invocations


class Activity(StrEnum):
    TEST = "test"
    BUILD = "build"
    LINT = "lint"
    FORMAT = "format"
    TYPECHECK = "typecheck"
    INSTALL = "install"
    MIGRATE = "migration"
    COMMIT = "commit"
    PUSH = "push"
    MERGE = "merge"
    DEPLOY = "deploy"
    PUBLISH = "publish"


class Outcome(NamedTuple):
    passed: bool
    line: str  # the line of the output that shows it


# For each activity: the programs that do only that, and the names of tasks and subcommands.
_WAYS = {
    Activity.TEST: (
        "pytest py.test unittest jest vitest mocha rspec phpunit pest tox nox ctest bats "
        "cypress ava",
        "test tests spec e2e nextest verify unittest",
    ),
    Activity.BUILD: (
        "gcc g++ clang clang++ javac rustc ninja webpack xcodebuild msbuild sphinx-build",
        "build compile assemble package",
    ),
    Activity.LINT: (
        "eslint ruff flake8 pylint rubocop golangci-lint shellcheck biome oxlint stylelint "
        "swiftlint ktlint phpcs hadolint pre-commit",
        "lint clippy vet credo analyze",
    ),
    Activity.FORMAT: ("prettier black gofmt rustfmt clang-format", "format fmt"),
    Activity.TYPECHECK: ("mypy pyright tsc vue-tsc phpstan", "typecheck types"),
    Activity.INSTALL: ("", "install add sync restore"),
    Activity.MIGRATE: ("", "migrate upgrade"),
    Activity.COMMIT: ("", "commit"),
    Activity.PUSH: ("", "push"),
    Activity.MERGE: ("", "merge rebase cherry-pick"),
    Activity.DEPLOY: ("vercel ansible-playbook", "deploy apply rollout"),
    Activity.PUBLISH: ("twine", "publish"),
}
_BY_PROGRAM = {name: activity for activity, ways in _WAYS.items() for name in ways[0].split()}
_BY_TASK = {name: activity for activity, ways in _WAYS.items() for name in ways[1].split()}
_GIT_ACTIVITIES = (Activity.COMMIT, Activity.PUSH, Activity.MERGE)
_SPECIAL = {
    ("helm", "upgrade"): Activity.DEPLOY,
    ("helm", "install"): Activity.DEPLOY,
    ("cargo", "check"): Activity.BUILD,
    ("ruff", "format"): Activity.FORMAT,
    ("npm", "ci"): Activity.INSTALL,
    ("npm", "i"): Activity.INSTALL,
    ("kubectl", "rollout"): Activity.DEPLOY,
    ("gem", "push"): Activity.PUBLISH,
    ("make", ""): Activity.BUILD,
    ("cmake", ""): Activity.BUILD,
}
_RUNNERS = re.compile(
    r"(?:npx|bunx|uvx|xargs|timeout \S+|(?:pnpm|yarn|npm) (?:exec|dlx)|(?:uv|poetry|pdm|pipenv) run"
    r"|bundle exec|python[\d.]* -m|docker(?:.compose)? (?:exec|run)(?: -\S+)* \S+)(?: -\S+)* "
)
_ONLY_LOOKS = frozenset(
    "ls cat head tail grep rg ag find fd echo printf pwd wc which tree stat file du df diff jq "  # noqa: SIM905
    "sort uniq cut nl ps lsof ss netstat date whoami true sleep test [ less printenv".split()
)
_NO_RUN = frozenset(("--version", "--help", "--dry-run", "--collect-only", "--list", "--markers"))
_TASK_RUNNERS = frozenset(
    "npm pnpm yarn bun deno turbo nx ng next vite playwright make just task mise cargo go mvn mvnw "  # noqa: SIM905
    "gradle gradlew sbt bazel dotnet mix swift zig flutter dart stack cabal rake rails bundle gem "
    "php composer pip pip3 uv poetry pdm hatch conda apt apt-get brew pod docker docker-compose "
    "helm kubectl terraform tofu pulumi fly flyctl wrangler cdk alembic prisma flyway knex "
    "manage.py bash sh".split()
)
_PASSED_OVER = frozenset(("run", "clean", "compose", "manage.py", "artisan", "pr", "pip", "mod"))
_TAKES_A_VALUE = frozenset(
    ("-C", "-c", "-f", "-F", "-n", "-w", "-pl", "--filter", "--context", "--prefix")
)
_TASK_PARTS = re.compile(r"[a-z0-9]+")
_PASSING_CASE = ("✓", "✔", "√", "PASS ", "--- PASS", "(pass)")
# Parts of the verdicts of failure, which are far quicker to look for than their pattern.
_IN_A_VERDICT = (
    "ail",
    "AIL",
    "rror",
    "ffense",
    "ssue",
    "roblem",
    "失败",
    "o test",
    "timed",
    "CONF",
)
_ENDS = 3_000  # a verdict stands near the start or the end of an output


def unwrapped(run: Invocation) -> tuple[str, ...]:
    """The words of a command without launchers such as `npx` and `uv run`."""
    line, words = " ".join(run.words[:12]) + " ", run.words
    while (runner := _RUNNERS.match(line)) and runner.end() < len(line):
        line, words = line[runner.end() :], words[runner[0].count(" ") :]
    if words[:2] == ("git", "-C"):
        words = ("git", *words[3:])
    return (words[0].rpartition("/")[2], *words[1:]) if words else run.words


def only_looks(run: Invocation) -> bool:
    """Whether the program only reads or prints, whatever its arguments."""
    return run.words[0] in _ONLY_LOOKS


def activity_of(run: Invocation) -> Activity | None:
    program, *arguments = unwrapped(run)
    if not _NO_RUN.isdisjoint(arguments) or arguments[:1] == ["status"]:
        return None
    options = zip(arguments, ["", *arguments], strict=False)
    names = [
        word
        for word, before in options
        if word[:1] != "-"
        and before not in _TAKES_A_VALUE
        and word not in _PASSED_OVER
        and "=" not in word
    ]
    task = names[0] if names else ""
    if known := _SPECIAL.get((program, task)) or _BY_PROGRAM.get(program):
        return known
    if program in ("git", "gh"):
        return next(
            (activity for activity in _GIT_ACTIVITIES if _BY_TASK.get(task) is activity), None
        )
    if program.endswith(".sh"):
        return _of_task(program)
    if program not in _TASK_RUNNERS and not program.startswith("python"):
        return None
    first = _of_task(task)
    return Activity.TEST if first is Activity.BUILD and "test" in names[1:3] else first


@lru_cache(maxsize=LINES_KEPT)
def activities_of(line: str) -> tuple[Activity, ...]:
    """What the line's commands are for, in their order."""
    return tuple(dict.fromkeys(filter(None, map(activity_of, invocations(line)))))


def outcome_of(output: str, failed: bool = False) -> Outcome | None:
    """None if the output does not tell. `failed` is the client's word on the exit status."""
    ends = output if len(output) <= 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}"
    return _outcome(ends, failed)


def _of_task(task: str) -> Activity | None:
    if task in _BY_PROGRAM or task in _BY_TASK:
        return _BY_PROGRAM.get(task) or _BY_TASK[task]
    if " " in task or "status" in task or task.endswith((".py", ".js", ".ts")):
        return None
    parts = _TASK_PARTS.findall(task.rpartition("/")[2].replace("type-check", "typecheck"))[:3]
    return next((_BY_TASK[part] for part in parts if part in _BY_TASK), None)


@cache
def _signs() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """A verdict of failure; trouble, which a later success outweighs; and success."""
    verdict = (
        r"(?<![\d.])[1-9]\d{0,5} (?:[\w()]{1,12} )?"
        r"(?:failed|failing|fail\b|failures?|errors?\b|offenses?"
        r"|issues found|problems?\b(?! \(0 errors))"
        r"|\b(?:[Ff]ail(?:ed|ures)?|[Ee]rrors)(?:: {1,8}|=)[1-9]|^(?:--- )?FAIL(?:ED|URES?)?\b"
        r"|(?:BUILD|TEST|result:) FAIL|^# fail [1-9]|[1-9]\d{0,5} ?个?(?:用例|测试)?失败"
        r"|^No tests? (?:files )?found|no tests ran|^Command timed out|^CONFLICT"
    )
    trouble = (
        r"(?i:^\W{0,4}(?:error|fatal|panic|npm err|err_|e:|failed|not ok|killed|aborted)\b"
        r"|\berror(?:\[\w+\]| [A-Z]+\d+)?:|\bfailed (?:to|with|\()|(?<!0 )\bfailed\W{0,3}$"
        r"|timed out"
        r"|exit(?:ed with)? (?:code|status):? [1-9]|command not found|(?:permission|access) denied"
        r"|could not (?:compile|resolve|find)|segmentation fault|would reformat)"
        r"|^Traceback|\w(?:Error|Exception)\b[:)]|\*\*\* |\[(?:remote )?rejected\]|\bFAILED\b"
        r"|^HTTP/\S{1,3} [45]\d\d|^(?:UPDATE|DELETE) 0$|ERESOLVE|^[✖✗×](?!.{0,30}\(0 errors)"
        r"|^\S{1,200}:\d+:\d+: (?!warn|note)|\bSC\d{4}\b"
        r"|^Code style issues|nothing (?:added )?to commit|失败|错误[:：]"
    )
    success = (
        r"(?i:\b\d{1,6} (?:tests? )?(?:passed|passing)|\b0 (?:failures|failed|errors)"
        r"|all checks passed|\bsuccess|\bsucceeded"
        r"|no (?:issues|offenses|errors)"
        r"|built in|\bcomplete!)|^(?:ok|OK|PASS|Passed!|Finished|Done)\b|^[0-9a-f]{7,40}\.\."
        r"|^\[[\w/.-]+ [0-9a-f]{7,}\]|成功"
    )
    return re.compile(verdict), re.compile(trouble), re.compile(success)


@lru_cache(maxsize=1024)
def _outcome(output: str, failed: bool) -> Outcome | None:
    verdict, trouble, success = _signs()
    lines = [line for whole in output.split("\n") if (line := whole.strip()[:300])]
    last: Outcome | None = None
    for line in reversed(lines):
        if line.startswith(_PASSING_CASE):
            last = last or Outcome(True, line)
        elif any(sign in line for sign in _IN_A_VERDICT) and verdict.search(line):
            return Outcome(False, line)
        elif last is None and "warn" not in line[:12].lower() and trouble.search(line):
            last = Outcome(False, line)
        elif last is None and success.search(line):
            last = Outcome(True, line)
    if failed and last is None and lines:
        return Outcome(False, lines[-1])
    return last
