"""What the user chose for this run of the app, which holds for every session opened in it."""

from msgspec import Struct, field

from inspector.core.settings import Settings, load_settings


class Preferences(Struct):
    settings: Settings = field(default_factory=Settings)
    # Commands. A flag wins over the settings, and either runs only at the press of its key.
    judge: str | None = None
    summarizer: str | None = None

    def __post_init__(self) -> None:
        self.judge = self.judge or self.settings.commands.get("judge")
        self.summarizer = self.summarizer or self.settings.commands.get("summarizer")

    @classmethod
    def for_made_up_sessions(cls) -> Preferences:
        """The user's looks and keys, but nothing that would change what a session shows."""
        own = load_settings()
        return cls(Settings(alerts=own.alerts, theme=own.theme, keys=own.keys))
