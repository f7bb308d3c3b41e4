"""The commands for what has to outlive a compaction."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import click

from inspector.commands.common import echo, json_option, open_session, print_json, print_lines
from inspector.core.errors import InspectorError


@click.command()
@click.argument("session", required=False)
@click.argument("items", nargs=-1, metavar="[ITEM]...")
@click.option("--text", "texts", multiple=True, help="Pin these words, and any item that has them.")
@click.option("--undo", is_flag=True, help="Take these pins off.")
@json_option
def pin(
    session: str | None, items: tuple[str, ...], texts: tuple[str, ...], undo: bool, as_json: bool
) -> None:
    """Keep items or words through every compaction, and list the pins."""
    from inspector.core import store
    from inspector.core.editing.operations import Workbench, pin_for
    from inspector.core.text import one_line
    from inspector.display import clean_line

    opened = open_session(session, None, None)
    identity, bench = opened.transcript.identity, Workbench(opened.snapshot(rough=True))
    named = [*(pin_for(bench.item(item)) for item in items), *map(str.strip, texts)]
    if not all(named):
        raise InspectorError("Only text can be pinned.")
    pins = store.pins_of(identity)
    if undo and (unknown := [text for text in named if text not in pins]):
        raise InspectorError(f"“{one_line(unknown[0], 60)}” is not pinned.")
    if named:
        pins = tuple(p for p in dict.fromkeys([*pins, *named]) if not (undo and p in named))
        store.set_pins(identity, pins)
    if as_json:
        print_json(pins)
    else:
        print_lines([clean_line(one_line(text, 96)) for text in pins] or ["Nothing is pinned."])


@click.command()
@click.argument("reference")
def recall(reference: str) -> None:
    """Print the text that a stub's Ref stands for."""
    from inspector.core import store
    from inspector.display import clean

    if (found := store.original(reference.strip(" .]").lower())) is None:
        raise InspectorError(f"The store has nothing under {reference!r}.")
    echo(clean(found[1]))


@click.command()
@click.option("--settings", is_flag=True, help="Print what to add to Claude Code's settings.")
def hook(settings: bool) -> None:
    """Put the pins back after Claude Code's own compactions. It runs as a SessionStart hook."""
    from inspector.core import store
    from inspector.core.editing.pinning import hook_output
    from inspector.core.jsonl import decode
    from inspector.core.loose import text_at
    from inspector.display import clean

    if settings or sys.stdin.isatty():
        program = shutil.which(sys.argv[0])
        words = [str(Path(program).absolute())] if program else [sys.executable, "-m", "inspector"]
        entry = {"type": "command", "command": shlex.join([*words, "hook"])}
        echo('Add this to the "hooks" of ~/.claude/settings.json:', err=True)
        print_json({"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [entry]}]}})
        return
    event = decode(sys.stdin.buffer.read())
    if not re.fullmatch(r"[\w-]+", identity := text_at(event, "session_id")):
        raise InspectorError("Standard input is not a hook's JSON: it has no session_id.")
    if text_at(event, "source") == "compact" and (text := hook_output(store.pins_of(identity))):
        echo(clean(text))
