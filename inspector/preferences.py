"""What the user chose for this run of the app, which holds for every session opened in it."""

from dataclasses import dataclass, field

from inspector.core.settings import Settings


@dataclass(frozen=True, slots=True)
class Preferences:
    settings: Settings = field(default_factory=Settings)
    judge: str | None = None  # a command
    summarizer: str | None = None
