"""The commands that start the app."""

from pathlib import Path

import click

from inspector.commands.common import at_option, judge_option, session_options
from inspector.core.settings import load_settings
from inspector.preferences import Preferences


@click.command("open")
@click.argument("session", required=False)
@session_options
@at_option
@judge_option
@click.option("--summarizer", metavar="COMMAND", help="A model command that can write summaries.")
def open_app(
    session: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    judge: str | None,
    summarizer: str | None,
) -> None:
    """Watch a session in the app (the default)."""
    from inspector.launch import open_session

    open_session(session, project, window, at, Preferences(load_settings(), judge, summarizer))


@click.command()
@click.option(
    "--speed", type=click.FloatRange(0.1, 1000), default=1.0, help="Play faster or slower."
)
def demo(speed: float) -> None:
    """Play a made-up session, live, in a temporary repository."""
    from inspector.launch import play_demo

    play_demo(speed)


COMMANDS = (open_app, demo)
