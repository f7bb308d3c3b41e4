"""Pins as Claude Code's hook prints them. It runs at every compaction, so it imports nothing."""

from collections.abc import Sequence

_LONGEST_HOOK_OUTPUT = 9_500  # characters; Claude Code moves more than 10,000 to a side file


def hook_output(pins: Sequence[str]) -> str:
    """The shortest first, so that one long pin cannot crowd out the rules."""
    text, left_out = "The user pinned the following. It still holds after the compaction.", 0
    for pin in sorted(pins, key=len):
        if len(text) + len(pin) < _LONGEST_HOOK_OUTPUT:
            text += f"\n\n{pin}"
        else:
            left_out += 1
    note = f"\n\nPins too long to repeat here: {left_out}. `inspector pin` lists them."
    return (text + note * bool(left_out)) if pins else ""
