"""The commands that look at one context."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from inspector.commands.common import (
    at_option,
    chronicle_and_snapshot,
    json_option,
    judge_option,
    open_session,
    print_json,
    print_lines,
    say,
    session_options,
)
from inspector.core.errors import InspectorError
from inspector.core.settings import load_settings

if TYPE_CHECKING:
    from inspector.core.findings.review import Review
    from inspector.core.session import Session, Snapshot


def review_of(session: Session, snapshot: Snapshot, is_past: bool, judge: str | None) -> Review:
    from inspector.core.findings.judgement import Judgement
    from inspector.core.findings.review import Reviewer
    from inspector.core.workspace.files import Workspace

    settings, workspace = load_settings(), None if is_past else session.new_workspace()
    if judgement := Judgement(judge) if judge else None:
        judgement.rule(snapshot.context, workspace or Workspace(""))
    return Reviewer(settings, judgement).review(snapshot, workspace)


@click.command()
@click.argument("session", required=False)
@session_options
@at_option
@judge_option
@json_option
def report(
    session: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    judge: str | None,
    as_json: bool,
) -> None:
    """Print the budget, the largest items and the findings."""
    from inspector import report as layout

    opened = open_session(session, project, window)
    snapshot = chronicle_and_snapshot(opened, at)[1] if at else opened.snapshot()
    review = review_of(opened, snapshot, bool(at), judge)
    if as_json:
        print_json(layout.as_json(snapshot, review))
    else:
        print_lines(layout.as_text(snapshot, review, opened.client.name))


@click.command()
@click.argument("session", required=False)
@click.option("--message", metavar="TEXT", help="The prompt that you would type next.")
@session_options
@at_option
@click.option("--json", is_flag=True, expose_value=False, help="The output is always JSON.")
def preview(
    session: str | None,
    message: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
) -> None:
    """Print the next request's body, in the provider's shape."""
    opened = open_session(session, project, window)
    context = chronicle_and_snapshot(opened, at)[1].context if at else opened.context()
    request = context.conversation.next_request(message or None)
    print_json(request.body)
    for note in request.notes:
        say(note)


@click.command()
@click.argument("session")
@click.argument("findings", nargs=-1, required=True, metavar="FINDING...")
@click.option("--undo", is_flag=True, help="Show them again.")
@session_options
def dismiss(
    session: str, findings: tuple[str, ...], undo: bool, project: Path | None, window: int | None
) -> None:
    """Stop showing these findings. `report` shows their ids."""
    from inspector.core.store import set_dismissed

    opened = open_session(session, project, window)
    snapshot = opened.snapshot()
    review = review_of(opened, snapshot, False, None)
    known = {f.id: f for f in (*review.parts(), *review.findings, *review.dismissed)}
    if missing := [name for name in findings if name not in known]:
        raise InspectorError(f"There is no finding {missing[0]!r}; `report --json` lists them.")
    parts = [part.id for name in findings for part in known[name].parts or [known[name]]]
    set_dismissed(snapshot.context.folder, parts, not undo)
