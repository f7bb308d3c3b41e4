"""Something is said to be in the project and is not, or said to be absent and is there."""

import re
from collections.abc import Iterator, Sequence

from inspector.core.findings.contradictions.checks.reports import is_done, names_in
from inspector.core.findings.contradictions.checks.signs import (
    MANIFESTS,
    names_on,
    tool_of_file,
    tools_on,
)
from inspector.core.findings.contradictions.conflict import Conflict, Side
from inspector.core.findings.contradictions.history import LINES, History, Step
from inspector.core.findings.contradictions.language.words import term_of_code
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    facts_stated,
    statements_of,
)
from inspector.core.findings.contradictions.subjects import telling
from inspector.core.findings.contradictions.vocabulary import projects, rows, states

_DESCRIBES = ("We ", "This ", "The ", "There", "我们", "项目", "本项目")
_ABSENCE = ("No ", "ot ", "issing", "no such")  # quicker to look for than the patterns
_FEATURES = dict(rows(projects.FEATURES))


def against_inventory(speeches: Sequence[Speech], history: History) -> Iterator[Conflict]:
    for statement in facts_stated(speeches):
        yield from _still_there(statement, history)
        if statement.speech.voice is Voice.SUMMARY:
            yield from _never_added(statement, history)
        elif not statement.speech.is_long:
            yield from _no_such_folder(statement, history)
    advised = [
        statement
        for statement in statements_of(speeches, Voice.MEMORY)
        if not statement.claim.forbids
        and statement.claim.marks.isdisjoint(("IF", "UNLESS", "PAST", "LATER"))
        and statement.claim.terms.isdisjoint(("add", "generate", "generated"))
    ]
    for step in history.steps[-100:] if advised else ():
        yield from _not_found(step, advised, history)
    yield from _unknown_tasks(advised, history)


def _still_there(statement: Statement, history: History) -> Iterator[Conflict]:
    """ "We don't use X" or "X was removed", and the project has it."""
    claim, speech = statement
    is_unused = claim.forbids and claim.sentence.startswith(_DESCRIBES) and "new" not in claim.terms
    is_removed = not claim.forbids and is_done(claim, frozenset(("remove",)))
    gone = telling(claim.terms) - {"remove", "dependency"} - MANIFESTS
    if not (is_unused or is_removed) or len(gone) != 1 or "MUST" in claim.marks:
        return
    (name,) = gone
    spellings = {word.raw.lower() for word in claim.words if word.term == name}
    is_package = "dependency" in claim.terms or not claim.terms.isdisjoint(MANIFESTS)
    for place, item, read, path in history.configuration:
        if path in MANIFESTS and speech.still_holds(place, history):
            for line in read.lines[:LINES]:
                if name in tools_on(line) or (is_package and spellings & {*names_on(line)}):
                    yield statement.against(Side(path, "has", line.strip(), item, place), name, 0.7)
    for place, item, listing in history.listings() if is_unused and speech.memory else ():
        folder = history.name_of(listing.folder)
        for file in listing.names[:LINES]:
            is_sign = folder == "." and tool_of_file(file) == name
            if is_sign or f"{folder}/{file}".startswith(tuple(_FEATURES.get(name, ()))):
                yield statement.against(Side("the project", "has", file, item, place), name, 0.7)


def _never_added(statement: Statement, history: History) -> Iterator[Conflict]:
    """ "Added X to a file", and a later read of the whole file has no X."""
    claim, speech = statement
    names = names_in(claim)
    if claim.forbids or len(names) != 2 or not is_done(claim, frozenset(("add",))):
        return
    for place, item, read, path in history.configuration:
        others = [name for name in names if name != path]
        if len(others) == 1 and read.whole and read.lines and speech.still_holds(place, history):
            name = others[0].removesuffix("()")
            if not any(name.lower() in line.lower() for line in read.lines):
                side = Side(path, "has", read.lines[0], item, place)
                conflict = statement.against(side, name, 0.75)
                yield conflict._replace(
                    message=f"{statement.side.quoted()}, but {path} has no {name}."
                )


def _no_such_folder(statement: Statement, history: History) -> Iterator[Conflict]:
    """ "Tests are in spec/", and the project has no spec/ but a folder named for tests."""
    claim, speech = statement
    folders = [w.raw[:-1] for w in claim.words if w.raw.endswith("/") and w.raw[:-1].isalpha()]
    if len(folders) != 1 or claim.forbids or "IN" not in claim.marks:
        return
    for place, item, listing in history.listings():
        if (
            listing.folder == speech.folder
            and folders[0] not in listing.names
            and "src" not in listing.names
        ):
            for name in listing.names[:LINES]:
                if name.isalpha() and term_of_code(name) in telling(claim.terms):
                    yield statement.against(
                        Side("the project", "has", name, item, place), folders[0], 0.65
                    )


def _not_found(step: Step, advised: list[Statement], history: History) -> Iterator[Conflict]:
    """The agent ran what memory says, and it does not exist."""
    command, output = step.command.line, step.output[:600]
    if command.startswith("cd ") or not any(sign in output for sign in _ABSENCE):
        return
    matches = (re.search(p, line) for line in output.split("\n") for p in states.ABSENT)
    found = next((match for match in matches if match and match[1] in command), None)
    later = history.steps_after(step.place, 100)
    if not found or any(found[1] in s.command.line and s.output[:600] != output for s in later):
        return
    name = found[1].strip("./")
    for statement in advised:
        words = (word for word in statement.claim.words if word.raw.strip("./") == name)
        is_here = step.command.folder == (statement.speech.folder or history.folder)
        if is_here and any(
            (word.code or "/" in word.raw) and word.code in command for word in words
        ):
            yield statement.against(step.showing(found.string.strip()), name, 0.8)


def _unknown_tasks(advised: list[Statement], history: History) -> Iterator[Conflict]:
    """Memory names a make target or a package script that the file does not define."""
    for place, item, read, path in history.configuration if advised else ():
        if path not in projects.TASK_FILES or not read.whole or not read.lines:
            continue
        mention, definition, is_open = projects.TASK_FILES[path]
        text = "\n".join(read.lines)[:100_000]
        if re.search(is_open, text) or history.is_edited_between(place, 1 << 30):
            continue
        for statement in advised:
            memory = statement.speech.memory
            if not memory or memory.scope != history.folder or "cd " in memory.content:
                continue
            for code in {word.code for word in statement.claim.words if word.code}:
                task = re.fullmatch(mention, code)
                if task and not re.search(definition.format(re.escape(task[1])), text):
                    side = Side(path, "has", read.lines[0], item, place)
                    message = f"{statement.side.quoted()}, but {path} defines no {task[1]}."
                    yield statement.against(side, task[1], 0.7)._replace(message=message)
