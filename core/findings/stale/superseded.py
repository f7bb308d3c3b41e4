"""Snapshots that the session itself has overtaken: dates, plans, and pointers to earlier reads."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from inspector.core import paths
from inspector.core.facts import FileRead, FileWrite, Proposal, TodoList, Unchanged
from inspector.core.findings.scene import Scene
from inspector.core.findings.stale import stale
from inspector.core.model import Evidence, Finding, Item, Kind, Section, Severity, facts_of
from inspector.core.text import plural

_TODAY = re.compile(
    r"(?:Today['’]s date(?: is now| is|:)|Current date:|<current_date>) ?"
    r"(?:(\d{4}-\d\d-\d\d)|(?:[A-Z]\w+,? )?([A-Z][a-z]{2})[a-z]* (\d\d?),? (\d{4}))"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WESTERNMOST = timedelta(hours=12)  # records are in UTC, and the date is in the user's zone


def dates(scene: Scene) -> Iterator[Finding]:
    now = scene.context.updated
    for item in reversed(scene.context.items if now else ()):
        is_clients = item.section in (Section.ENVIRONMENT, Section.SYSTEM)
        if now and is_clients and (stated := scene.once(_date_in, item.text)):
            words, day = stated
            is_past = (now.astimezone(UTC) - _WESTERNMOST).date() > day
            if is_past or (item.time and now - item.time >= timedelta(days=1)):
                problem = f"The context says that it is {day}, and the session reaches {now.date()}"
                change = Evidence(
                    "In the context (-) and now (+)", words, f"{now:%Y-%m-%d}", item.id
                )
                fix = "Tell the agent the date, if it matters."
                yield stale(
                    scene, "date", "the date", Severity.LOW, [item], problem, fix, [change], False
                )
            return


def _date_in(text: str) -> tuple[str, date] | None:
    found = _TODAY.search(text) if "date" in text else None
    try:
        if found and found[1]:
            return found[0], datetime.fromisoformat(found[1]).date()
        return found and (found[0], date(int(found[4]), _MONTHS.index(found[2]) + 1, int(found[3])))
    except ValueError:
        return None


def plans(scene: Scene) -> Iterator[Finding]:
    kinds: dict[type[TodoList | Proposal], str] = {TodoList: "to-do list", Proposal: "plan"}
    for kind, name in kinds.items():
        versions = [(item, fact.text) for item, fact in facts_of(scene.context.items, kind)]
        old = [(item, text) for item, text in versions if text != versions[-1][1]]
        if old:
            evidence = [
                Evidence(
                    f"An earlier {name} (-) and the newest (+)", text, versions[-1][1], item.id
                )
                for item, text in reversed(old)
            ]
            problem = f"A newer {name} has replaced {plural(len(old), 'earlier version')}"
            fix = "Compacting leaves only the newest."
            yield stale(
                scene, "plan", name, Severity.LOW, [item for item, _ in old], problem, fix, evidence
            )


def pointers(scene: Scene) -> Iterator[Finding]:
    shown, dangling = set[str](), dict[str, Item]()
    for item in scene.context.items:
        for fact in item.facts:
            if isinstance(fact, FileRead) or (isinstance(fact, FileWrite) and fact.content):
                shown.add(fact.path)
                dangling.pop(fact.path, None)
            elif isinstance(fact, Unchanged) and fact.path not in shown:
                dangling[fact.path] = item
    # A read of an image or a notebook has no lines, and is an original all the same.
    answered = {
        item.label
        for item in scene.context.items
        if item.kind is Kind.RESULT and not (item.facts or item.failed or item.evicted)
    }
    for path, item in dangling.items():
        if item.label not in answered:
            name = paths.shorten(path, scene.context.folder)
            problem = f"{name} was reported “unchanged”, but its earlier copy has left the context"
            fix = "Have the agent print the file with cat, or read a range of it."
            yield stale(scene, "pointer", name, Severity.HIGH, [item], problem, fix)
