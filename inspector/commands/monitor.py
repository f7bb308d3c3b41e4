"""The commands for watching many sessions, and for setting the inspector up."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from inspector.commands.common import json_option, print_json, print_lines, say, session_options
from inspector.core.board import ORDERS
from inspector.core.errors import InspectorError
from inspector.core.settings import load_settings, settings_path

if TYPE_CHECKING:
    from inspector.core.clients.claude_code_status import Status
    from inspector.core.model import Source


@click.command()
def board() -> None:
    """Watch every session on this machine, live."""
    from inspector.launch import open_board
    from inspector.preferences import Preferences

    open_board(Preferences(load_settings()))


@click.command()
@click.argument("words", nargs=-1)
@click.option("--working", is_flag=True, help="Only those that are at work.")
@click.option(
    "--sort", "order", type=click.Choice(list(ORDERS)), default="recent", help="The order."
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N.")
@click.option("--fresh", is_flag=True, help="Measure every session again, however old.")
@json_option
def sessions(
    words: tuple[str, ...], working: bool, order: str, limit: int | None, fresh: bool, as_json: bool
) -> None:
    """List every session on this machine.

    WORDS narrow the list to those that have them all in their project, first prompt or agent.
    """
    import gc

    from inspector import session_list
    from inspector.core.board.survey import Survey

    gc.enable()  # each session is garbage once it is measured
    progress = session_list.Progress()
    survey = Survey(load_settings(), fresh, progress.step)
    lines = survey.lines(order, " ".join(words), working, limit)
    if as_json:
        found = [session_list.as_json(line.row) for line in lines]
        progress.end()
        print_json(found)
        return
    is_empty = True
    for text in session_list.as_text(lines):
        progress.end()
        print_lines([text])
        is_empty = False
    progress.end()
    if is_empty:
        say("No session matches." if words or working else "There are no sessions on this machine.")


class _NeverFailing(click.Command):
    """Claude Code blanks the line of a command that fails, and tmux shows nothing of it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _print_problem(error.format_message())
            ctx.exit()

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except (InspectorError, OSError) as error:
            _print_problem(str(error))
        except Exception as error:  # its text could quote the session
            _print_problem(f"failed ({type(error).__name__})")


def _print_problem(problem: str) -> None:
    from inspector.display import clean_line

    # A path's folders would push the cause off the line. To tmux, # begins a style or a format.
    short = re.sub(r"(?<!\S)(?:[A-Z]:)?[/\\]\S*[/\\]", "", problem[:2_000])[:200]
    click.echo(f"inspector: {clean_line(short).replace('#', '＃')}")


@click.command(cls=_NeverFailing)
@click.argument("session", required=False)
@click.option("--tmux", is_flag=True, help="Colour it for tmux, and read no standard input.")
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Show the newest session of this folder.",
)
@click.option(
    "--width", type=click.IntRange(0, 200), default=16, metavar="CELLS", help="Of the bar."
)
@click.option("--wait", is_flag=True, help="Measure first, so that the line never lags.")
@click.option("--measure", "thread", hidden=True)  # the background's part
@session_options
def statusline(
    session: str | None,
    tmux: bool,
    folder: Path | None,
    width: int,
    wait: bool,
    thread: str | None,
    project: Path | None,
    window: int | None,
) -> None:
    """Print one line for Claude Code's status line, or for tmux.

    With no SESSION, it reads Claude Code's JSON from standard input, and failing that shows the
    newest session of the folder.
    """
    from inspector.core.clients.claude_code_status import Status
    from inspector.core.model import Source
    from inspector.statusline import Subject, line_of

    settings = load_settings()
    if session and thread is not None:
        source = Source(Path(session), thread or None)
        Subject(source, settings, project, window).measure_until_current()
        return
    status = None if session or tmux or folder else _handed_over()
    if status:
        found = Source(status.transcript) if status.transcript else None
    else:
        found = _named(session, (folder or Path.cwd()).absolute())
    if found or status:
        subject = Subject(found, settings, project, window) if found else None
        click.echo(line_of(subject, status or Status(), width, tmux, wait), color=True)
    else:
        click.echo("" if tmux else "no session in this folder")


def _handed_over() -> Status | None:
    from inspector.core.clients.claude_code_status import Status
    from inspector.core.jsonl import decode

    data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not data.strip():
        return None
    if (handed := decode(data)) is None:
        raise InspectorError("Standard input is not Claude Code's status-line JSON.")
    return Status.of(handed)


def _named(session: str | None, folder: Path) -> Source | None:
    from inspector.core.discovery import newest_in, resolve

    found = resolve(session, folder) if session else newest_in(folder)
    if found and not found.path.exists():
        raise InspectorError(f"There is no file {found.path}.")
    return found


@click.command("settings")
@click.option("--keys", "lists_keys", is_flag=True, help="List the keys, as a [keys] table.")
def check_settings(lists_keys: bool) -> None:
    """Check the settings file, and say where it is."""
    import json

    from inspector.app import InspectorApp
    from inspector.keys import bindings_in, moved

    keymap, path = InspectorApp.checked_keys(load_settings()), settings_path()
    if not lists_keys:
        click.echo(f"{path} {'is valid' if path.exists() else 'does not exist; it is optional'}.")
        return
    lines, named = ["[keys]"], set()
    for title, group in {**InspectorApp.key_groups(False), **InspectorApp.key_groups(True)}.items():
        lines.append(f"\n# {title}")
        for binding in bindings_in(group):
            if binding.id not in named:
                named.add(binding.id)
                setting = f"{binding.id} = {json.dumps(moved(binding, keymap).key.split(','))}"
                lines.append(f"{setting:<40}  # {binding.tooltip or binding.description}")
    print_lines(lines)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands and sessions.

    \b
    bash, in ~/.bashrc:   eval "$(inspector completion bash)"
    zsh, in ~/.zshrc:     eval "$(inspector completion zsh)"
    fish, in config.fish: inspector completion fish | source
    """
    from click.shell_completion import shell_complete

    root = click.get_current_context().find_root().command
    shell_complete(root, {}, "inspector", "_INSPECTOR_COMPLETE", f"{shell}_source")


COMMANDS = (board, sessions, statusline, check_settings, completion)
