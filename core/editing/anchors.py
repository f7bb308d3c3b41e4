"""What has to outlive any compaction, and the ways to make sure that it does."""

from collections.abc import Sequence

from inspector.core import language
from inspector.core.editing.summary import changed_files
from inspector.core.facts import UserWords
from inspector.core.model import Context, Item, Kind, facts_of
from inspector.core.text import one_line

_LONGEST_FOCUS, _MOST_FILES = 2_000, 12
_LONGEST_HOOK_OUTPUT = 9_500  # characters; Claude Code moves more than 10,000 to a side file


def instructions_of(items: Sequence[Item]) -> list[str]:
    texts = [words.text for _, words in facts_of(items, UserWords)]
    texts += [item.text for item in items if item.kind is Kind.SUMMARY]
    sentences = (sentence for text in texts for sentence in language.prose_in(text))
    return list(dict.fromkeys(filter(language.is_instruction, sentences)))


def missing_from(texts: Sequence[str], wanted: Sequence[str]) -> list[str]:
    there = language.squeezed("\n".join(texts))
    return [text for text in wanted if language.squeezed(text) not in there]


def focus_line(context: Context, pins: Sequence[str]) -> str:
    """For the running agent's own compaction. Pins come first, then the newest instructions."""
    line = "/compact Keep these word for word:"
    quotes = dict.fromkeys([*pins, *reversed(instructions_of(context.items))])
    for quote in (f' "{one_line(text, 300)}"' for text in quotes):
        line += quote if len(line + quote) <= _LONGEST_FOCUS else ""
    files = changed_files(context.items, context.folder)[-_MOST_FILES:]
    line = f"{line} Also keep" if quotes else "/compact Keep"
    line += " the goal, the plan, decisions with their reasons, and open errors"
    return one_line(f"{line}, and what was done to {', '.join(files)}." if files else f"{line}.", 4_000)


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
