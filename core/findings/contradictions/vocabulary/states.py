"""States that a reply or a summary can report, and the output that shows one to be false."""

from typing import NamedTuple


class State(NamedTuple):
    name: str
    said: str  # terms that report it: each of these, with `|` between alternatives
    probes: str  # one of these is in the command; empty for any command
    refuted_by: str  # a pattern for a line of its output
    needs_subject: bool = False  # the line or the command must name what was spoken of
    is_denial: bool = False  # it is reported as "not …"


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
        r"Exited \([1-9]|Restarting|CrashLoop|ImagePull|ErrImage|unhealthy|inactive"
        r"|[Cc]onnection refused|Failed to connect|Could not connect"
        r"|not running|Active: failed|no response|\b50[0234]\b|errored",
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
    State("unpushed commits", "push", "origin/main..HEAD @{u}.. origin/main..", r"^[0-9a-f]{7}"),
    State("conflicts", "conflict fix", "status", r"^Unmerged paths|both modified|^UU "),
    State("rebase", "rebase", "status", r"is behind|rebase in progress"),
    State("approval", "pr ask", "gh glab", "CHANGES_REQUESTED|REVIEW_REQUIRED"),
    State("schedule", "cron|crontab install|add", "crontab", "^no crontab"),
    State("unmerged", "merge", "gh glab", r"\bMERGED\b|^state:\smerged", is_denial=True),
    State("unpushed", "push", "status", r"is up to date with", is_denial=True),
    State("uncommitted", "commit", "status", r"^nothing to commit, working", is_denial=True),
    State(
        "audit",
        "vulnerability|audit fix|0|clean|pass",
        "audit pip-audit",
        r"[1-9]\d{0,4} .{0,20}vulnerab",
    ),
)

# Signs of trouble in the output of a command of any sort.
TROUBLE = (
    r"(?i)\b(?:denied|refused|rejected|forbidden|unauthorized|invalid|mismatch|expired|unreachable"
    r"|no such|not found|cannot|can't|could not|couldn't|unable to|does not (?:exist|match)|missing"
    r"|failure|fail|unhealthy|crashloopbackoff|oomkilled|evicted|nxdomain|corrupt\w*"
    r"|definitely lost|data race|not (?:running|installed|logged|valid|ready)|exited \([1-9]"
    r"|100% packet loss|will expire|unreachable code)|^[45]\d\d$"
)
DIFFERENCE = r"^[<>+-] ?\S|differ"
SHOWS_TEXT = ("grep", "rg", "git log", "git diff", "git show", "git grep", "sed", "tail", "echo")

# A sort of thing, and parts of the commands that list such things; `+` is a space.
LISTINGS = """
index: pg_indexes \\d show+index .indexes .schema getindexes
column: \\d describe table_info show+columns .schema information_schema
table: \\dt .tables show+tables
stash: stash+list
branch: git+branch ls-remote
tag: git+tag --tags
dependency: pip+list pip+freeze npm+ls pnpm+ls pnpm+list cargo+tree
endpoint: routes route:list show_urls
secret: secret+list get+secrets secrets+list
variable: printenv config:get env+ls
job: crontab get+cronjob
"""

# A state, and the words with which output shows its opposite.
OPPOSITES = """
enable: disabled off false inactive
disable: enabled on true active
closed: open opened
lock: unlocked
protect: unprotected false
encrypt: unencrypted false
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

DISOWNING = (
    r"(?i)\b(?:I|we) (?:never|didn['’]?t|did not|haven['’]?t) (?:ever |actually )?"
    r"(?:sa[iy]|agree|ask|approve|t[eo]l|want|cho|pick|decide|sign|ok)"
    r"|that['’]s (?:backwards|wrong|not (?:right|true))|\bI (?:told you|said .{1,60}, not )"
    r"|\bnot what I (?:said|asked|meant)"
    r"|我(?:从来|从|可|并)?[没未]有?(?:说|同意|答应|让|要求|批准|确认)|记错|搞错|搞反|我说的是"
)
STILL_BROKEN = (
    r"still (?:broken|fail|crash|happen|n[o']t|doesn|can|get|see|there)"
    r"|(?:还是|仍然|依然)(?:不|报错|失败|有|会|没)"
)
