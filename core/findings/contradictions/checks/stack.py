"""A statement names the project's tool or language, and the project has another."""

import posixpath
from collections.abc import Iterator, Sequence

from inspector.core import paths
from inspector.core.findings.contradictions.checks.opposites import families_in
from inspector.core.findings.contradictions.checks.signs import Sign, signs_in
from inspector.core.findings.contradictions.conflict import Conflict, Side
from inspector.core.findings.contradictions.history import History
from inspector.core.findings.contradictions.language.lexicon import Family, lexicon
from inspector.core.findings.contradictions.language.words import terms_of_name
from inspector.core.findings.contradictions.statements import (
    Speech,
    Statement,
    Voice,
    facts_stated,
    named_by,
)
from inspector.core.findings.contradictions.subjects import are_apart, reach, telling
from inspector.core.findings.contradictions.vocabulary import projects, rows
from inspector.core.workspace.files import Workspace

_NEWEST = 20  # signs of one tool
_LANGUAGES = dict(rows(projects.LANGUAGES))


def against_stack(
    speeches: Sequence[Speech], history: History, workspace: Workspace
) -> Iterator[Conflict]:
    statements = [statement for statement in facts_stated(speeches) if not statement.claim.forbids]
    for statement in statements:
        yield from _of_language(statement, history)
    stated = [
        (statement, family, chosen)
        for statement in statements
        for family, chosen in families_in(statement.claim).items()
        if family.is_tool
    ]
    folders = {statement.speech.folder or history.folder for statement, _, _ in stated}
    signs: dict[str, list[Sign]] = {}
    for sign in signs_in(history, folders, workspace) if stated else ():
        signs.setdefault(sign.tool, []).append(sign)
    at_home = named_by(speeches, Voice.MEMORY, Voice.USER) | lexicon().companions
    for statement, family, chosen in stated:
        shown = [
            sign
            for tool in sorted(family.options & signs.keys())
            for sign in signs[tool][-_NEWEST:]
            if family.name not in sign.off and _concerns(sign, statement, history.folder)
        ]
        rivals = [
            s for s in shown if s.tool not in at_home and s.tool not in statement.speech.named
        ]
        if rivals and not any(sign.tool in chosen for sign in shown):
            yield _conflict(statement, family, min(chosen), rivals[0], workspace)


def _of_language(statement: Statement, history: History) -> Iterator[Conflict]:
    """ "It is written in Go", and the folder has the manifest of another language only."""
    claim, speech = statement
    spoken = claim.terms & _LANGUAGES.keys()
    if len(spoken) != 1 or claim.values or telling(claim.terms) - spoken - {"backend", "cli"}:
        return
    for place, item, listing in history.listings():
        if listing.folder == speech.folder and "backend" not in listing.names:
            shown = {
                language: name
                for language, manifests in _LANGUAGES.items()
                for name in manifests
                if name in listing.names
            }
            if shown and speech.named.isdisjoint(shown):
                side = Side("the project", "has", min(shown.values()), item, place)
                yield statement.against(side, "language", 0.7)


def _concerns(sign: Sign, statement: Statement, project: str) -> bool:
    claim = statement.claim
    top = statement.speech.folder or project
    places = [word.raw.strip("./") for word in claim.words if word.raw.endswith("/")]
    if sign.folder and sign.folder != top:
        below = paths.shorten(sign.folder, top)
        is_own = below.startswith(("src/main/resources", "config"))  # no project of its own
        return is_own or below in places or terms_of_name(posixpath.basename(below)) <= reach(claim)
    if places and not sign.name.startswith(tuple(places)):
        return False
    about = terms_of_name(sign.name) - lexicon().tools
    return not are_apart(claim.terms, about) and ("test" not in about or "test" in reach(claim))


def _conflict(
    statement: Statement, family: Family, wanted: str, rival: Sign, workspace: Workspace
) -> Conflict:
    speech = statement.speech
    message = (
        f"{speech.author} names {wanted} as the {family.name}, "
        f"but the project has {rival.tool} ({rival.name})."
    )
    conflict = statement.against(rival.side, family.name, 0.9 if rival.folder else 0.75)
    # A file's time on disk says when it was written; an item's, only when it was seen.
    disk = workspace.read(speech.memory.path) if speech.memory else None
    if disk and disk.modified and rival.time:
        sides = (statement.side, rival.side)[:: -1 if disk.modified > rival.time else 1]
        conflict = conflict._replace(older=sides[0], newer=sides[1], is_ordered=True)
    return conflict._replace(message=message)
