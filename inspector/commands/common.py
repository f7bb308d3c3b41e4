"""The options that commands share, opening a session, and printing."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inspector.commands.progress import progress_line
from inspector.core.errors import InspectorError
from inspector.core.settings import load_settings, parse_tokens, settings_path

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from inspector.core.history.chronicle import Chronicle
    from inspector.core.history.timeline import Timeline
    from inspector.core.model import Context
    from inspector.core.session import Session, Snapshot

_MOST_PROCESSES = 8
_PIECE = 1 << 20  # characters

type Command = Callable[..., None]


def session_options(command: Command) -> Command:
    project = click.option(
        "--project",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="Where the session's working directory is now.",
    )
    window = click.option(
        "--window", type=parse_tokens, metavar="TOKENS", help="The window's size, such as 200k."
    )
    return project(window(command))


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
at_option = click.option(
    "--at", type=click.IntRange(min=1), metavar="CALL", help="As that model call was sent, from 1."
)
judge_option = click.option(
    "--judge",
    metavar="COMMAND",
    help='Have this model command rule on possible contradictions; "default" is your settings\'.',
)


def complete_session(start: str) -> list[CompletionItem]:
    from inspector.completion import sessions_starting

    return sessions_starting(start)


class _SessionName(click.types.StringParamType):
    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return complete_session(incomplete)


def _model_command(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value != "default" or ctx.resilient_parsing:
        return value
    if command := load_settings().commands.get(param.name or ""):
        return command
    raise InspectorError(f"There is no {param.name} under [commands] in {settings_path()}.")


def share_behaviour(command: click.Command) -> None:
    """In every command, a SESSION completes, and a model command can be the one in the settings."""
    for param in command.params:
        if param.name == "session" and param.type is click.STRING:
            param.type = _SessionName()
        elif param.name in ("judge", "summarizer"):
            param.callback = _model_command


def open_session(name: str | None, project: Path | None, window: int | None) -> Session:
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


def chronicle_and_context(session: Session, at: int | None) -> tuple[Chronicle, Context]:
    """Now, or as of a call."""
    from inspector.core.history.chronicle import Index
    from inspector.core.history.past import context_at

    chronicle = Index(session.transcript).whole()
    if at is None:
        return chronicle, session.context()
    return chronicle.through(at), context_at(session, chronicle, at)


def whole_timeline(session: Session, chronicle: Chronicle, snapshot: Snapshot) -> Timeline:
    from inspector.core.history.timeline import TimelineReader

    processes = min(os.process_cpu_count() or 1, _MOST_PROCESSES)
    with progress_line("Reading what each compaction lost") as progress:
        return TimelineReader(session).whole(chronicle, snapshot, processes, progress)


def chronicle_and_snapshot(session: Session, at: int | None) -> tuple[Chronicle, Snapshot]:
    chronicle, context = chronicle_and_context(session, at)
    return chronicle, session.sized(context)


def echo(text: str | bytes, err: bool = False, nl: bool = True) -> None:
    """A reader that has gone, such as `head`, changes neither the work nor the exit status."""
    with suppress(BrokenPipeError):
        click.echo(text, err=err, nl=nl, color=False if os.environ.get("NO_COLOR") else None)


def print_lines(lines: Iterable[str]) -> None:
    echo("\n".join(lines))


def print_json(value: object) -> None:
    # ASCII, so that no control character of the session's reaches a terminal.
    text = json.dumps(value, indent=2 if sys.stdout.isatty() else None)
    for start in range(0, len(text), _PIECE):  # click copies what it is given, several times
        echo(text[start : start + _PIECE].replace("\x7f", "\\u007f"), nl=False)
    echo("")


def say(message: str) -> None:
    from inspector.display import clean

    echo(clean(message), err=True)
