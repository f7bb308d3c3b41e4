"""The `inspector` command. Each command imports what it needs, so that none waits for the rest."""

from __future__ import annotations

import gc
import io
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from inspector.core.errors import InspectorError

if TYPE_CHECKING:
    from inspector.core.editing.plan import Plan
    from inspector.core.session import Session, Snapshot

Command = Callable[..., None]

_TOKENS = re.compile(r"(\d{1,3}(?:[,_]\d{3})+|\d{1,9}(?:\.\d+)?)\s*([km]?)", re.I)


def _tokens(text: str) -> int:
    match = _TOKENS.fullmatch(text.strip())
    if not match or ("." in text and not match[2]):
        raise ValueError(f"{text!r} is not a number of tokens, such as 200000 or 200k")
    scale = {"": 1, "k": 1_000, "m": 1_000_000}[match[2].lower()]
    if tokens := round(float(match[1].replace(",", "")) * scale):
        return tokens
    raise ValueError("it must be more than zero")


def _session_options(command: Command) -> Command:
    project = click.option(
        "--project",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Where the session's working directory is now.",
    )
    window = click.option(
        "--window", type=_tokens, metavar="TOKENS", help="The window's size, such as 200k."
    )
    return project(window(command))


_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _fork_options(command: Command) -> Command:
    dry_run = click.option("--dry-run", is_flag=True, help="Show the result and write nothing.")
    output = click.option(
        "--output",
        type=click.Path(path_type=Path),
        help="Write the fork here, and not among the agent's sessions.",
    )
    return _session_options(dry_run(output(_json_option(command))))


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["open", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_AppByDefault,
    subcommand_metavar="[SESSION | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="context-inspector")
def cli() -> None:
    """See what a coding agent's model will be sent next.

    With no command, it opens the app. SESSION is a path, a session id or the start of one, or - for
    standard input. Left out, it is the newest session of the current folder.
    """


@cli.command("open")
@click.argument("session", required=False)
@_session_options
def open_app(session: str | None, project: Path | None, window: int | None) -> None:
    """Watch a session in the app (the default)."""
    from inspector.launch import open_session

    open_session(session, project, window)


@cli.command()
@click.option(
    "--speed", type=click.FloatRange(0.1, 1000), default=1.0, help="Play faster or slower."
)
def demo(speed: float) -> None:
    """Play a made-up session, live, in a temporary repository."""
    from inspector.launch import play_demo

    play_demo(speed)


@cli.command()
@click.argument("session", required=False)
@_session_options
@_json_option
def report(session: str | None, project: Path | None, window: int | None, as_json: bool) -> None:
    """Print the budget, the largest items and the findings."""
    from inspector import report as layout
    from inspector.core.findings import find

    opened = _open(session, project, window)
    snapshot = opened.snapshot()
    findings = find(snapshot.context, opened.new_workspace())
    if as_json:
        _print_json(layout.as_json(snapshot, findings))
    else:
        colour = False if os.environ.get("NO_COLOR") else None
        click.echo("\n".join(layout.as_text(snapshot, findings, opened.client.name)), color=colour)


@cli.command()
@click.argument("session", required=False)
@click.option("--message", metavar="TEXT", help="The prompt that you would type next.")
@_session_options
@click.option("--json", is_flag=True, expose_value=False, help="The output is always JSON.")
def preview(
    session: str | None, message: str | None, project: Path | None, window: int | None
) -> None:
    """Print the next request's body, in the provider's shape."""
    request = _open(session, project, window).context().conversation.next_request(message or None)
    _print_json(request.body)
    for note in request.notes:
        _say(note)


@cli.command()
@click.argument("session")
@click.argument("items", nargs=-1, required=True, metavar="ITEM...")
@_fork_options
def evict(session: str, items: tuple[str, ...], window: int | None, **options: Any) -> None:
    """Write a fork with stubs in place of these items. `report` shows their ids."""
    from inspector.core.editing import eviction
    from inspector.core.editing.plan import Plan

    snapshot = _open_to_edit(session, options["project"], window)
    _apply(eviction.evict(Plan(), snapshot, list(items)), snapshot, **options)


@cli.command()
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
    if share := re.fullmatch(r"\s*(\d{1,3}(?:\.\d+)?)\s*%\s*", text):
        if window is None:
            raise InspectorError("The window's size is not known; give it with --window.")
        return round(window * float(share[1]) / 100)
    try:
        return _tokens(text)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'--to'") from None


def _open(name: str | None, project: Path | None, window: int | None) -> Session:
    from inspector.core.discovery import resolve
    from inspector.core.model import Source
    from inspector.core.session import Session

    if name != "-":
        return Session(resolve(name, Path.cwd()), project, window)
    import shutil
    import tempfile

    # A session is read from its end, which a pipe does not allow.
    folder = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
    with (copy := Path(folder, "standard input")).open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return Session(Source(copy), project, window)


def _open_to_edit(name: str | None, project: Path | None, window: int | None) -> Snapshot:
    snapshot = _open(name, project, window).snapshot()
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
        _print_json({"before": before, "after": after, "output": path, "resume": resume})
        return
    click.echo(f"{before:,} → {after:,} tokens ({outcome.saved / before:.0%} less)")
    done = (
        f"Wrote {fork.path}\nResume it with:\n  {fork.resume}" if fork else "Nothing was written."
    )
    click.echo(clean(done))


def _print_json(value: object) -> None:
    # ASCII, so that no control character of the session's reaches a terminal.
    click.echo(
        json.dumps(value, indent=2 if sys.stdout.isatty() else None).replace("\x7f", "\\u007f")
    )


def _say(message: str) -> None:
    from inspector.display import clean

    click.echo(clean(message), err=True)


def main() -> None:
    gc.disable()  # loading makes many objects and no garbage; the app turns it on again
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = 0
    try:
        cli(prog_name="inspector")
    except InspectorError as error:
        _say(f"inspector: {error}")
        status = 2
    except OSError as error:
        _say(f"inspector: {error}")
        status = 2
    except SystemExit as done:
        status = done.code if isinstance(done.code, int) else 0
    # click.echo has flushed. Freeing the vocabulary and the session would only cost time.
    os._exit(status)
