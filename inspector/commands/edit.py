"""The commands that write a fork, or edit a ContextLog while its agent runs."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inspector.commands.common import (
    Command,
    chronicle_and_context,
    echo,
    json_option,
    open_session,
    print_json,
    print_lines,
    say,
    session_options,
)
from inspector.commands.look import review_of
from inspector.core.errors import InspectorError
from inspector.core.settings import parse_size, parse_tokens

if TYPE_CHECKING:
    from inspector.core.editing.operations import Workbench
    from inspector.core.editing.plan import Plan
    from inspector.core.model import Finding
    from inspector.core.session import Session

_OPERATIONS = {
    "evict": "Leave a stub.",
    "trim": "Keep its start and end.",
    "extract": "Keep failures, locations and counts, or a search's first hits.",
    "diff": "Keep what changed since the run before.",
    "narrow": "Keep the lines that were edited or referred to.",
    "outline": "Keep only its paths and identifiers.",
    "refresh": "Read it again from the project.",
}


def _fork_options(command: Command) -> Command:
    dry_run = click.option("--dry-run", is_flag=True, help="Show the result and write nothing.")
    output = click.option(
        "--output",
        type=click.Path(path_type=Path),
        help="Write a fork here: not among the agent's sessions, nor into a ContextLog.",
    )
    return session_options(dry_run(output(json_option(command))))


def _operation_options(command: Command) -> Command:
    for name, effect in reversed(_OPERATIONS.items()):
        command = click.option(f"--{name}", multiple=True, metavar="ITEM", help=effect)(command)
    return command


@click.command()
@click.argument("session")
@click.argument("items", nargs=-1, required=True, metavar="ITEM...")
@_fork_options
def evict(session: str, items: tuple[str, ...], **options: Any) -> None:
    """Put stubs in place of these items. `report` shows their ids.

    It writes a fork. A ContextLog takes the edit itself, and its agent's next request obeys.
    """
    from inspector.core.editing.plan import Operation

    opened, bench, plan = _begin(session, options)
    _apply(opened, bench, bench.apply(plan, Operation.EVICT, items), **options)


@click.command()
@click.argument("session", required=False)
@_operation_options
@click.option(
    "--limit", type=parse_tokens, metavar="TOKENS", help="Of --trim and --extract.  [default: 600]"
)
@click.option(
    "--clear",
    multiple=True,
    metavar="FINDING",
    help="Clear up a finding, or all that are stale or waste.",
)
@click.option(
    "--settle",
    multiple=True,
    metavar="FINDING:SIDE",
    help="Overrule side 1 or 2 of a contradiction.",
)
@click.option(
    "--restore", multiple=True, metavar="TEXT", help="Bring back a text that `why` finds."
)
@_fork_options
def edit(
    session: str | None,
    limit: int | None,
    clear: tuple[str, ...],
    settle: tuple[str, ...],
    restore: tuple[str, ...],
    **options: Any,
) -> None:
    """Make any of these changes, in a fork or a ContextLog. Each option can be repeated."""
    from inspector.core.editing import clearing, operations
    from inspector.core.editing.plan import Operation
    from inspector.core.trace.why import why

    opened, bench, plan = _begin(session, options)
    for name in _OPERATIONS:
        plan = bench.apply(plan, Operation(name), options.pop(name), limit or operations.LIMIT)
    if clear or settle or restore:
        review = review_of(opened, bench.snapshot, False, None)
        findings = [*review.findings, *review.parts()]
        for name, _, side in (given.partition(":") for given in settle):
            finding = _named(findings, name)[0]
            if finding.kind != "contradiction" or side not in ("1", "2"):
                raise click.UsageError("--settle takes a contradiction's id, and :1 or :2.")
            plan = bench.settle(plan, finding, int(side) - 1)
        for name in clear:
            plan = clearing.clear_up(plan, bench, _named(findings, name))
        for text in restore:
            chronicle, now = chronicle_and_context(opened, None)
            answer = why(text, opened, chronicle, now, lambda: (bench.snapshot, review))
            plan = clearing.restore(plan, answer)
    if not plan:
        raise click.UsageError("Give at least one change.")
    _apply(opened, bench, plan, **options)


def _named(findings: list[Finding], name: str) -> list[Finding]:
    if found := [finding for finding in findings if name in (finding.id, finding.kind)]:
        return found
    raise InspectorError(f"There is no finding {name!r}; `report` lists them.")


@click.command()
@click.argument("session", required=False)
@click.option(
    "--strategy",
    type=click.Choice(["fit", "summary", "tiered", "micro"]),
    help="The least harmful steps (fit, the default), one summary, tiers, or only old results.",
)
@click.option("--to", "target", metavar="TOKENS", help="The size to reach, as 80k or 40%.")
@click.option(
    "--keep",
    type=click.IntRange(min=1),
    metavar="ROUNDS",
    help="How many of the last rounds stay whole.  [default: 3]",
)
@click.option("--cap", type=parse_tokens, metavar="TOKENS", help="Of the summary.  [default: 6k]")
@click.option("--summarizer", metavar="COMMAND", help="Have this model command write the summary.")
@click.option(
    "--timeout",
    type=click.IntRange(min=1),
    metavar="SECONDS",
    help="Of the summarizer.  [default: 300]",
)
@click.option("--edit", "is_edited", is_flag=True, help="Open the summary in $EDITOR first.")
@click.option("--focus", is_flag=True, help="Only print a /compact line for the running agent.")
@_fork_options
def compact(
    session: str | None,
    strategy: str | None,
    target: str | None,
    keep: int | None,
    cap: int | None,
    summarizer: str | None,
    timeout: int | None,
    is_edited: bool,
    focus: bool,
    **options: Any,
) -> None:
    """Write a smaller fork, or shrink a ContextLog. By default it halves what can be changed."""
    from inspector.core.editing import anchors, compaction, strategies, summary
    from inspector.display import clean

    opened, bench, plan = _begin(session, options, is_forked=not focus)
    if focus:
        echo(clean(anchors.focus_line(bench.snapshot.context, plan.pins)))
        return
    strategy = strategy or ("summary" if summarizer or is_edited else "fit")
    if keep and target and strategy != "fit":
        raise click.UsageError("Give --keep or --to, not both.")
    terms = compaction.Terms(keep or compaction.KEPT_ROUNDS, cap or summary.CAP)
    size = _target(target, bench.snapshot.context.limits.window) if target else None
    plan = strategies.compact(plan, bench, strategy, size, terms)
    if summarizer:
        plan = _by_model(plan, bench, summarizer, terms.cap, timeout)
    if is_edited:
        plan = _edited(plan)
    _apply(opened, bench, plan, size, **options)


@click.command()
@click.argument("session", required=False)
@json_option
def undo(session: str | None, as_json: bool) -> None:
    """Take back the last edit of a ContextLog."""
    from inspector.core.editing import applying

    if session == "-":
        raise InspectorError("Standard input is only a copy; name the log by its path or id.")
    done = applying.undo(open_session(session, None, None))
    if as_json:
        print_json({"before": done.before, "after": done.after, "undone": done.what})
    else:
        print_lines([f"Undid {done.what}: {done.before:,} → {done.after:,} tokens."])


def _by_model(plan: Plan, bench: Workbench, command: str, cap: int, timeout: int | None) -> Plan:
    from inspector.core.editing import model_summary

    seconds = timeout or model_summary.TIMEOUT
    say(f"Waiting up to {seconds} s for the summary. Ctrl+C cancels.")
    done = model_summary.with_model_summary(plan, bench, command, cap, seconds)
    for text in done.added:
        say(f"The model left this out, so it was added: {text}")
    return done.plan


def _edited(plan: Plan) -> Plan:
    from inspector.display import clean

    if plan.compaction is None:
        raise InspectorError("This plan has no summary to edit.")
    if not sys.stdin.isatty():
        raise InspectorError("--edit needs a terminal.")
    text = click.edit(clean(plan.compaction.summary), extension=".md")
    return plan if text is None else plan.with_summary(text)


def _target(text: str, window: int | None) -> int:
    try:
        target = parse_size(text).within(window)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'--to'") from None
    if target is None:
        raise InspectorError("The window's size is not known; give it with --window.")
    return target


def _begin(
    name: str | None, options: dict[str, Any], is_forked: bool = True
) -> tuple[Session, Workbench, Plan]:
    from inspector.core import store
    from inspector.core.editing.applying import live_editor
    from inspector.core.editing.operations import Workbench
    from inspector.core.editing.plan import Plan

    session = open_session(name, options.pop("project"), options.pop("window"))
    snapshot = session.snapshot()
    if is_forked:
        snapshot.context.conversation.editor()  # says why, if there is none
        is_in_place = not (options["output"] or options["dry_run"])
        if name == "-" and is_in_place and live_editor(snapshot.context):
            raise InspectorError("Standard input is only a copy; name the log, or give --output.")
    plan = Plan(pins=store.pins_of(session.transcript.identity))
    return session, Workbench(snapshot, session.new_workspace()), plan


def _apply(
    session: Session,
    bench: Workbench,
    plan: Plan,
    target: int | None = None,
    *,
    dry_run: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    from inspector.core.editing.applying import apply
    from inspector.core.editing.outcome import cache_price, outcome_of
    from inspector.display import clean
    from inspector.documents.plans import about_outcome
    from inspector.terminal import lines_of

    outcome, fork = outcome_of(plan, bench.snapshot), None
    before, after = outcome.before.budget.total, outcome.after.budget.total
    if outcome.saved <= 0 and plan.is_for_size:
        raise InspectorError(f"That would save nothing: {before:,} tokens would become {after:,}.")
    if target and after > target:
        raise InspectorError(f"With that summary it comes to {after:,} tokens, over {target:,}.")
    if not dry_run:
        applied = apply(session, outcome, output)
        outcome, fork = applied.outcome, applied.fork
        if applied.warning:
            say(applied.warning)
    price, is_live = cache_price(outcome), not (dry_run or fork)
    if as_json:
        changes = [
            {"item": item.id, "label": item.label, "operation": how, "saved": saved}
            for item, how, saved in outcome.changes()
        ]
        print_json(
            {
                "before": outcome.before.budget.total,
                "after": outcome.after.budget.total,
                "output": str(session.transcript.path) if is_live else fork and str(fork.path),
                "resume": fork and fork.resume,
                "live": is_live,
                "changes": changes,
                "summary": plan.compaction and plan.compaction.summary,
                "lost_instructions": outcome.lost_instructions,
                "recached": outcome.recached,
                "recache_cost": price and price[0],
                "repaid_after": price and price[1],
            }
        )
        return
    done = f"Wrote {fork.path}" if fork else "Nothing was written."
    done += f"\nResume it with:\n  {fork.resume}" if fork and fork.resume else ""
    if is_live:
        undoing = shlex.join(["inspector", "undo", str(session.transcript.path)])
        done = f"The agent's next request obeys this. Take it back with:\n  {undoing}"
    print_lines([*lines_of(about_outcome(outcome, price)), "", clean(done)])


COMMANDS = (evict, edit, compact, undo)
