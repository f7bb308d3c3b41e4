"""The commands that write a fork."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inspector.commands.common import (
    Command,
    json_option,
    open_session,
    print_json,
    session_options,
)
from inspector.core.errors import InspectorError
from inspector.core.settings import parse_size

if TYPE_CHECKING:
    from inspector.core.editing.plan import Plan
    from inspector.core.session import Snapshot


def _fork_options(command: Command) -> Command:
    dry_run = click.option("--dry-run", is_flag=True, help="Show the result and write nothing.")
    output = click.option(
        "--output",
        type=click.Path(path_type=Path),
        help="Write the fork here, and not among the agent's sessions.",
    )
    return session_options(dry_run(output(json_option(command))))


@click.command()
@click.argument("session")
@click.argument("items", nargs=-1, required=True, metavar="ITEM...")
@_fork_options
def evict(session: str, items: tuple[str, ...], window: int | None, **options: Any) -> None:
    """Write a fork with stubs in place of these items. `report` shows their ids."""
    from inspector.core.editing import eviction
    from inspector.core.editing.plan import Plan

    snapshot = _open_to_edit(session, options["project"], window)
    _apply(eviction.evict(Plan(), snapshot, list(items)), snapshot, **options)


@click.command()
@click.argument("session", required=False)
@click.option(
    "--strategy",
    type=click.Choice(["summary", "micro"]),
    default="summary",
    show_default=True,
    help="Summarise the older rounds, or only evict their tool results.",
)
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="ROUNDS",
    help="How many of the last rounds stay whole.  [default: 3]",
)
@click.option("--to", "target", metavar="TOKENS", help="Keep as many rounds as fit in 80k or 40%.")
@_fork_options
def compact(
    session: str | None,
    strategy: str,
    keep: int | None,
    target: str | None,
    window: int | None,
    **options: Any,
) -> None:
    """Write a smaller fork: the last rounds, your own words and a summary."""
    from inspector.core.editing import compaction
    from inspector.core.editing.plan import Plan

    if keep and target:
        raise click.UsageError("Give --keep or --to, not both.")
    snapshot = _open_to_edit(session, options["project"], window)
    shrink = compaction.compact if strategy == "summary" else compaction.clear_results
    if target:
        plan = compaction.fit(shrink, snapshot, _target(target, snapshot.context.limits.window))
    else:
        plan = shrink(Plan(), snapshot, keep or compaction.KEPT_ROUNDS)
    _apply(plan, snapshot, **options)


def _target(text: str, window: int | None) -> int:
    try:
        target = parse_size(text).within(window)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'--to'") from None
    if target is None:
        raise InspectorError("The window's size is not known; give it with --window.")
    return target


def _open_to_edit(name: str | None, project: Path | None, window: int | None) -> Snapshot:
    snapshot = open_session(name, project, window).snapshot()
    snapshot.context.conversation.editor()  # says why, if there is none
    return snapshot


def _apply(
    plan: Plan,
    snapshot: Snapshot,
    project: Path | None,
    dry_run: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    from inspector.core.editing.fork import write_fork
    from inspector.core.editing.outcome import outcome_of
    from inspector.display import clean

    outcome = outcome_of(plan, snapshot)
    before, after = snapshot.budget.total, outcome.after.budget.total
    if outcome.saved <= 0:
        raise InspectorError(f"That would save nothing: {before:,} tokens would become {after:,}.")
    fork = None if dry_run else write_fork(outcome, project, output)
    if as_json:
        path, resume = (str(fork.path), fork.resume) if fork else (None, None)
        print_json({"before": before, "after": after, "output": path, "resume": resume})
        return
    click.echo(f"{before:,} → {after:,} tokens ({outcome.saved / before:.0%} less)")
    done = (
        f"Wrote {fork.path}\nResume it with:\n  {fork.resume}" if fork else "Nothing was written."
    )
    click.echo(clean(done))
