"""All five agents behind one set of verbs, and plans for their sessions."""

from inspector.core.clients.claude_code.storage import project_store
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.editing.applying import apply
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from tests.support import LOG, session_of
from tests.writers import WRITERS

RULE = "Fix the build, and never touch the schema."


class ClaudeCode(SessionWriter):
    key = "claude-code"

    def __init__(self, home, folder):
        store = project_store(str(folder))
        store.mkdir(parents=True, exist_ok=True)
        super().__init__(store / "22222222-2222-4222-8222-222222222222.jsonl", folder.as_posix())

    def shell(self, line, output):
        self.bash(line, output)


AGENTS = (ClaudeCode, *WRITERS)


def builds(agent, count=6):
    agent.user(RULE)
    for number in range(count):
        agent.shell(f"make build{number}", f"build {number}\n{LOG}")
        agent.reply(f"Build {number} passed.")
        agent.user(f"Next, {number + 1}.")
    agent.reply("All done.")


def bench_of(agent):
    session = session_of(agent)
    return Workbench(session.snapshot(), session.new_workspace())


def results_of(bench):
    return [item for item in bench.items.values() if item.kind == "result"]


def after(plan, bench):
    return "\n".join(item.text for item in outcome_of(plan, bench.snapshot).after.context.items)


def applied(agent, change, **options):
    """`change` makes a plan from an empty one and a workbench."""
    bench = bench_of(agent)
    return apply(session_of(agent), outcome_of(change(Plan(), bench), bench.snapshot), **options)
