"""States that a reply or a summary can report, and the output that shows one to be false."""

from typing import NamedTuple


class State(NamedTuple):
    name: str
    said: str  # terms that report it: each of these, with `|` between alternatives
    probes: str  # one of these is in the command; empty for any command
    refuted_by: str  # a pattern for a line of its output
    needs_subject: bool = False  # the line or the command must name what was spoken of


_CHANGES = r"^(?:[MADRU]{1,2} {1,2}\S|Changes not staged|Changes to be committed"
_MISSING = r"No such file|does not exist|[Nn]ot found|cannot (?:access|find)"

STATES = (
    State("clean tree", "tree|git clean", "status", _CHANGES + r"|\?\? |Untracked files)"),
    State("commit", "commit ALL|ALWAYS|edit", "status", _CHANGES + ")"),
    State("push", "push", "status branch", r"is ahead of|\bahead \d|no upstream|have diverged"),
    State("merge", "merge", "gh glab", r"\b(?:OPEN|CLOSED|DRAFT)\b|^state:\s(?:open|closed)"),
    State("CI", "ci|check pass|green", "gh glab", r"\b(?:fail|failure|failed|FAILURE)\b|^X "),
    State(
        "service",
        "running|healthy|start|up|listen|deploy|restart|live",
        "ps status pods pod curl pg_isready ping is-active logs",
        r"Exited \([1-9]|Restarting|CrashLoop|ImagePull|ErrImage|unhealthy|inactive|[Cc]onnection refused"
        r"|Failed to connect|Could not connect|not running|Active: failed|no response|\b50[0234]\b|errored",
        needs_subject=True,
    ),
    State(
        "migration",
        "migration apply|run|finish|pass",
        "showmigrations status migrate:status db:migrate:status info ecto.migrations",
        r"^\[ \]|^down\b|[Pp]ending|not yet been applied",
    ),
    State(
        "install",
        "install",
        "",
        r"No module named|Cannot find (?:module|package)|not found|not installed|\(empty\)",
        needs_subject=True,
    ),
    State("file", "add|store|generate|move", "", _MISSING, needs_subject=True),
    State("audit", "vulnerability|audit NOT|DENY|fix|0|clean|pass", "audit pip-audit", r"[1-9]\d{0,4} .{0,20}vulnerab"),
)

# A state, and the words with which output shows its opposite.
OPPOSITES = """
enable: disabled off false inactive
disable: enabled on true active
closed: open opened
internal: public
"""

# Output that says that a command, a script or a file is not there; the group is its name.
ABSENT = (
    r"No rule to make target [`'‘\"]([\w:.-]+)",
    r"[Mm]issing script: \"?([\w:.-]+)",
    r"(?:Command|Script|Task|task|recipe|[Ss]cript not found|no such command:) [`'\"]([\w:.-]+)",
    r"build task '([\w:.-]+)",
    r"([\w./-]{3,100})['’]?: No such file or directory",
)
