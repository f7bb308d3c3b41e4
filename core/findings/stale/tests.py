"""The newest test result, when the agent has changed source files since."""

import re
from collections.abc import Iterator

from inspector.core import paths
from inspector.core.facts import Command, FileEdit, FileWrite
from inspector.core.findings.scene import Scene
from inspector.core.findings.stale import stale
from inspector.core.model import Evidence, Finding, Kind, Severity, facts_of
from inspector.core.runs import Activity, activities_of
from inspector.core.text import plural

_PROSE = (".md", ".rst", ".txt")


def detect(scene: Scene) -> Iterator[Finding]:
    context = scene.context
    commands = reversed(list(facts_of(context.items, Command)))
    call = next((item.call_id for item, command in commands if _runs_tests(command)), None)
    results = (
        at
        for at, item in enumerate(context.items)
        if item.kind is Kind.RESULT and item.call_id == call
    )
    place = next(results, None)
    if place is None or context.items[place].evicted:
        return
    changed = {
        paths.shorten(fact.path, context.folder): None
        for item in context.items[place + 1 :]
        for fact in item.facts
        if isinstance(fact, FileEdit | FileWrite)
        and paths.is_within(fact.path, context.folder)
        and not fact.path.endswith(_PROSE)
    }
    if changed:
        problem = f"The last test run is older than changes to {plural(len(changed), 'file')}"
        run, evidence = [context.items[place]], [Evidence("Changed since", "\n".join(changed))]
        fix = "Run the tests again."
        yield stale(scene, "tests", "the last test run", Severity.LOW, run, problem, fix, evidence)


def _runs_tests(command: Command) -> bool:
    is_likely = re.search("test|jest|mocha|spec|phpunit|tox", command.line)  # parsing is slower
    return bool(is_likely) and Activity.TEST in activities_of(command.line)
