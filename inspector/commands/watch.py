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


@click.command()
@click.argument("session", required=False)
@session_options
@at_option
@click.option(
    "--speed", type=click.FloatRange(0.1, 1000), default=2.0, help="In calls a second; 2 if unsaid."
)
def replay(
    session: str | None, project: Path | None, window: int | None, at: int | None, speed: float
) -> None:
    """Play a session in the app, call by call."""
    from inspector.demo.replay import replay_session

    replay_session(session, project, window, at, speed, Preferences(load_settings()))


@click.command()
@click.argument("lesson", required=False)
@click.option("--language", type=click.Choice(["en", "zh"]), help="If unsaid, the locale's.")
@click.option("--session", metavar="SESSION", help="Open the sandbox on a session of your own.")
@click.option("--check", is_flag=True, help="Take the lessons unseen, and say what cannot be done.")
def learn(lesson: str | None, language: str | None, session: str | None, check: bool) -> None:
    """Take a short course on context budgets, in the app.

    LESSON is a lesson's number, sandbox, or a file or folder of lessons of your own.
    """
    from inspector.display import clean_line
    from inspector.learn import start

    if check:
        for line in start.check(lesson, language):
            click.echo(clean_line(line))
    else:
        start.learn(lesson, language, session)


COMMANDS = (open_app, demo, replay, learn)
