import json
import subprocess
import sys

from inspector.commands.common import chronicle_and_snapshot
from inspector.core.findings.review import Reviewer
from inspector.core.history.chronicle import Index
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.core.settings import Settings
from inspector.core.trace.why import why

LOG = "".join(f"step {number} finished without a warning\n" for number in range(300))


def session_of(agent, **options):
    return Session(Source(getattr(agent, "path", agent)), **options)


def snapshot_of(agent, **options):
    return session_of(agent, **options).snapshot()


def texts_of(agent):
    return [item.text for item in session_of(agent).context().items]


def review_of(agent, **settings):
    session = session_of(agent)
    return Reviewer(Settings(**settings)).review(session.snapshot(), session.new_workspace())


def chronicle_of(agent):
    return Index(session_of(agent).transcript).whole()


def answer_of(agent, text, at=None):
    session = session_of(agent)
    chronicle, snapshot = chronicle_and_snapshot(session, at)
    review = Reviewer(Settings()).review(snapshot, None if at else session.new_workspace())
    return why(text, session, chronicle, snapshot.context, lambda: (snapshot, review), bool(at))


def findings_of(agent, kind, **settings):
    findings = review_of(agent, **settings).parts()
    assert not [finding for finding in findings if finding.kind == "unchecked"]
    return [finding for finding in findings if finding.kind == kind]


def request_of(agent, draft=None):
    return session_of(agent).context().conversation.next_request(draft).body


def outline_of(agent, draft=None):
    """Each message as its role and the text, call id or result of each block."""
    keys = ("text", "thinking", "id", "content")
    return [
        (message["role"], *(next(b[k] for k in keys if k in b) for b in message["content"]))
        for message in request_of(agent, draft)["messages"]
    ]


def item_named(snapshot, label, kind="result"):
    return next(item for item in snapshot.context.items if (item.label, item.kind) == (label, kind))


def records_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def call(identity, command="true"):
    return {"type": "tool_use", "id": identity, "name": "Bash", "input": {"command": command}}


def thinking(text):
    return {"type": "thinking", "thinking": text, "signature": "signed"}


def workday(agent, builds=5):
    agent.user("Fix the build, and never touch the schema.")
    agent.memory({"CLAUDE.md": "Indent with tabs."})
    for number in range(builds):
        agent.bash(f"make build{number}", f"build {number}\n{LOG}", thinking(f"Try {number}."))
        agent.reply(f"Build {number} passed.")
        agent.user(f"Next, {number + 1}.")
    agent.reply("All done.")


def git(folder, *arguments):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = subprocess.run(
        ["git", *author, *arguments], cwd=folder, check=True, capture_output=True, text=True
    )
    return done.stdout.strip()


def run(*arguments, **options):
    command = [sys.executable, "-m", "inspector", *map(str, arguments)]
    options.setdefault("input", "")
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, **options)
