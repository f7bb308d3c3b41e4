"""The `inspector` command."""

import gc
import io
import os
import sys
from typing import TYPE_CHECKING

import click

from inspector import crash
from inspector.commands import edit, history, look, monitor, pins, watch
from inspector.commands.common import complete_session, say, share_behaviour
from inspector.core.errors import InspectorError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

COMMANDS = (
    *watch.COMMANDS,
    look.report,
    look.preview,
    look.dismiss,
    history.why,
    history.timeline,
    *edit.COMMANDS,
    pins.pin,
    pins.recall,
    pins.hook,
    *monitor.COMMANDS,
)
for _command in COMMANDS:
    share_behaviour(_command)


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_own = args[0] in (*self.commands, "-h", "--help", "--version") if args else False
        is_completing_a_command = ctx.resilient_parsing and not args
        return super().parse_args(
            ctx, args if is_own or is_completing_a_command else ["open", *args]
        )

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """The first word can also be a session, or an option of the app."""
        own, app = super().shell_complete(ctx, incomplete), self.commands["open"]
        if incomplete.startswith("-"):
            options = app.shell_complete(click.Context(app), incomplete)
            return [*own, *(option for option in options if option.value != "--help")]
        return own or complete_session(incomplete)


@click.group(
    cls=_AppByDefault,
    commands=COMMANDS,
    subcommand_metavar="[SESSION | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="context-inspector")
def cli() -> None:
    """See what a coding agent's model will be sent next.

    With no command, it opens the app. SESSION is a path, a session id or the start of one, or - for
    standard input. Left out, it is the newest session of the current folder.
    """


def main() -> None:
    gc.disable()  # loading makes many objects and no garbage; the app turns it on again
    crash.guard_background_work()
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, io.TextIOWrapper(io.BytesIO()))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    status = 0
    try:
        cli(prog_name="inspector")
    except InspectorError as error:
        say(f"inspector: {error}")
        status = 2
    except OSError as error:
        say(f"inspector: {error}")
        status = 2
    except SystemExit as done:
        status = done.code if isinstance(done.code, int) else 0
    except MemoryError:
        say("inspector: There is not enough memory for this session.")
        status = 2
    except BaseException as error:  # a panic in an extension is no Exception
        crash.print_crash(error)
        status = crash.STATUS
    # click.echo has flushed. Freeing the vocabulary and the session would only cost time.
    os._exit(status)
