"""Text for people, in blocks that the app and the command line each draw in their own way."""

from msgspec import Struct


class Block(Struct, frozen=True):
    text: str
    # A colour of the palette, "heading", "diff", "log", "prose", "fields", "code" or "quote".
    look: str = "text"
    language: str = ""
    emphasis: str = ""  # the part of a quote that matters


GAP = Block("")
