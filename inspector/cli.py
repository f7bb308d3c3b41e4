"""The `inspector` command."""

import gc
import io
import os
import sys

import click

from inspector import crash
from inspector.commands import edit, history, look, pins, watch
from inspector.commands.common import say
from inspector.core.errors import InspectorError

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
)


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["open", *args]
        return super().parse_args(ctx, args)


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
