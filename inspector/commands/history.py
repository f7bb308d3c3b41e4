"""The commands that read a whole session."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from inspector.commands.common import (
    at_option,
    chronicle_and_context,
    chronicle_and_snapshot,
    json_option,
    judge_option,
    open_session,
    print_json,
    print_lines,
    session_options,
    whole_timeline,
)
from inspector.commands.look import review_of
from inspector.commands.progress import progress_line

if TYPE_CHECKING:
    from inspector.core.findings.review import Review
    from inspector.core.session import Snapshot


@click.command()
@click.argument("text")
@click.argument("session", required=False)
@session_options
@at_option
@judge_option
@json_option
def why(
    text: str,
    session: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    judge: str | None,
    as_json: bool,
) -> None:
    """Say where a text went: whether the model has it, and if not, why."""
    from inspector import history_report
    from inspector.core.trace.why import why as trace

    opened = open_session(session, project, window)
    chronicle, context = chronicle_and_context(opened, at)

    def examine() -> tuple[Snapshot, Review]:
        snapshot = opened.sized(context)
        return snapshot, review_of(opened, snapshot, bool(at), judge)

    with progress_line("Searching") as progress:
        answer = trace(text, opened, chronicle, context, examine, bool(at), progress)
    if as_json:
        print_json(history_report.answer_as_json(answer))
    else:
        print_lines(history_report.answer_as_text(answer))


@click.command()
@click.argument("session", required=False)
@click.option(
    "--compare",
    type=click.IntRange(min=1),
    nargs=2,
    metavar="CALL CALL",
    help="Show only what differs between two calls.",
)
@click.option("--totals", is_flag=True, help="Leave out what needs earlier contexts; much quicker.")
@session_options
@at_option
@json_option
def timeline(
    session: str | None,
    compare: tuple[int, int] | None,
    totals: bool,
    project: Path | None,
    window: int | None,
    at: int | None,
    as_json: bool,
) -> None:
    """Print every call, every cache miss, and what each compaction lost."""
    from inspector import history_report as layout
    from inspector.core.history.chronicle import Index
    from inspector.core.history.comparison import compare_calls
    from inspector.core.history.past import Past
    from inspector.core.history.timeline import TimelineReader

    opened = open_session(session, project, window)
    if compare:
        found = compare_calls(Past(opened), Index(opened.transcript).whole(), compare)
        if as_json:
            print_json(layout.comparison_as_json(found))
        else:
            print_lines(layout.comparison_as_text(found))
        return
    chronicle, snapshot = chronicle_and_snapshot(opened, at)
    whole = TimelineReader(opened).timeline(chronicle, snapshot) if totals else None
    whole = whole or whole_timeline(opened, chronicle, snapshot)
    marked = whole.findings_by_call(review_of(opened, snapshot, bool(at), None).parts())
    if as_json:
        print_json(layout.timeline_as_json(whole, marked))
    else:
        print_lines(layout.timeline_as_text(whole, marked))
