"""The commands that look at one context."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inspector.commands.common import (
    at_option,
    chronicle_and_context,
    chronicle_and_snapshot,
    echo,
    json_option,
    judge_option,
    open_session,
    print_json,
    print_lines,
    say,
    session_options,
    whole_timeline,
)
from inspector.core.errors import InspectorError
from inspector.core.settings import Size, load_settings, parse_size

if TYPE_CHECKING:
    from inspector.core.findings.review import Review
    from inspector.core.history.chronicle import Chronicle
    from inspector.core.session import Session, Snapshot

KINDS = ("damage", "contradiction", "override", "cut", "stale", "fall", "buried", "waste")
_STANDARD_OUTPUT = Path("-")


def review_of(session: Session, snapshot: Snapshot, is_past: bool, judge: str | None) -> Review:
    from inspector.core.findings.judgement import Judgement
    from inspector.core.findings.review import Reviewer
    from inspector.core.workspace.files import Workspace

    settings, workspace = load_settings(), None if is_past else session.new_workspace()
    if judgement := Judgement(judge) if judge else None:
        judgement.rule(snapshot.context, workspace or Workspace(""))
    return Reviewer(settings, judgement).review(snapshot, workspace)


def _parse_kinds(text: str) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in text.split(","))
    if unknown := [name for name in names if name not in (*KINDS, "any")]:
        raise ValueError(f"there is no kind {unknown[0]!r}; there are {', '.join(KINDS)} and any")
    return KINDS if "any" in names else names


@click.command()
@click.argument("session", required=False)
@session_options
@at_option
@judge_option
@json_option
@click.option("--markdown", is_flag=True, help="Print text for a bug report, with secrets masked.")
@click.option(
    "--html",
    type=click.Path(path_type=Path, allow_dash=True),
    metavar="FILE",
    help="Write one page to share, with secrets masked.",
)
@click.option(
    "--fail-on",
    type=_parse_kinds,
    multiple=True,
    metavar="KIND",
    help=f"Exit with 1 on a finding of these kinds: {', '.join(KINDS)} or any.",
)
@click.option(
    "--max",
    "most",
    type=parse_size,
    metavar="SIZE",
    help="Exit with 1 if the context is larger than this, such as 80% or 150k.",
)
def report(
    session: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    judge: str | None,
    as_json: bool,
    markdown: bool,
    html: Path | None,
    fail_on: tuple[tuple[str, ...], ...],
    most: Size | None,
) -> None:
    """Print the budget, the largest items and the findings."""
    from inspector import report as layout

    if as_json + markdown + (html == _STANDARD_OUTPUT) > 1:
        raise click.UsageError("Only one of --json, --markdown and --html - can be printed.")
    opened = open_session(session, project, window)
    is_shared = markdown or html is not None
    chronicle, snapshot = (
        chronicle_and_snapshot(opened, at) if at or is_shared else (None, opened.snapshot())
    )
    review = review_of(opened, snapshot, bool(at), judge)
    if chronicle and is_shared:
        _share(opened, chronicle, snapshot, review, markdown, html)
    if as_json:
        print_json(layout.as_json(snapshot, review, _parent_of(opened)))
    elif not is_shared:
        print_lines(layout.as_text(snapshot, review, opened.client.name))
    if fail_on or most:
        lacks_project = not at and opened.new_workspace().project is None
        _check(snapshot, review, {kind for kinds in fail_on for kind in kinds}, most, lacks_project)


def _parent_of(session: Session) -> str | None:
    from inspector.core.store import parent_of

    with suppress(InspectorError):  # the review has said that the store cannot be read
        return parent_of(session.transcript.identity)
    return None


def _share(
    session: Session,
    chronicle: Chronicle,
    snapshot: Snapshot,
    review: Review,
    markdown: bool,
    html: Path | None,
) -> None:
    from inspector.sharing.digest import digest_of
    from inspector.sharing.markdown import as_markdown

    timeline = whole_timeline(session, chronicle, snapshot)
    digest = digest_of(snapshot, review, timeline, session.client.name)
    if html:
        from inspector.sharing.page import as_html, write_page

        if html == _STANDARD_OUTPUT:
            echo(as_html(digest).encode(), nl=False)
        else:
            write_page(as_html(digest), html)
            say(f"Wrote {html}. Read it before you share it: masking can miss a secret.")
    if markdown:
        print_lines(as_markdown(digest))


def _check(
    snapshot: Snapshot, review: Review, kinds: set[str], most: Size | None, lacks_project: bool
) -> None:
    from inspector import checks

    problems = [
        *(checks.check_findings(snapshot, review, kinds, lacks_project) if kinds else ()),
        *(checks.check_size(snapshot, most) if most else ()),
    ]
    for problem in problems:
        say(f"inspector: {problem.message}")
    click.get_current_context().exit(checks.status_of(problems))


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
    context = chronicle_and_context(opened, at)[1] if at else opened.context()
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
