"""What the user chose for this run of the app, which holds for every session opened in it."""

from msgspec import Struct, field

from inspector.core.settings import Settings


class Preferences(Struct, frozen=True):
    settings: Settings = field(default_factory=Settings)
    judge: str | None = None  # a command
    summarizer: str | None = None
