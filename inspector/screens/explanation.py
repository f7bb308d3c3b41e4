"""What a section or a finding is, in two sentences."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from inspector.core.model import Finding, Section
from inspector.display import SECTION_NAMES, clean_line, colour_of, mark_of
from inspector.learn.prose import Prose, wrapped
from inspector.learn.wording import locale_language, pick, say, table
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.legend import swatch

_LAYERS = {
    Section.SYSTEM: "control",
    Section.TOOLS: "control",
    Section.MEMORY: "project",
    Section.ENVIRONMENT: "environment",
    Section.UNLOGGED: "unknown",
}


def explanation_of(subject: Section | Finding, language: str) -> str:
    known = table("explanations")
    if isinstance(subject, Section):
        return pick(known[f"section {subject}"], language)
    text = known.get(f"{subject.kind} {subject.topic}") or known.get(subject.kind)
    return pick(text, language) if text else clean_line(f"{subject.message} {subject.fix}")


class Explanation(Prose):
    def __init__(
        self, view: View, section: Section | None, finding: Finding | None, language: str
    ) -> None:
        super().__init__()
        self._view, self._section, self._finding, self._language = view, section, finding, language
        self.border_subtitle = say("explanation_keys", language)

    def lines(self, width: int) -> Iterator[Text]:
        palette, budget, language = palette_of(self), self._view.snapshot.budget, self._language
        if section := self._section:
            size = budget.sections[section]
            facts = say(
                "section_facts",
                language,
                layer=say(f"layer_{_LAYERS.get(section, 'conversation')}", language),
                tokens=f"{size:,}",
                share=f"{size / max(1, budget.total):.0%}",
            )
            name = f" {SECTION_NAMES[section]}", "bold"
            yield Text.assemble(swatch(self, section), name, (f" · {facts}", palette.muted))
            yield from wrapped(Text(explanation_of(section, language)), width)
        if finding := self._finding:
            yield from [Text()] * bool(section)
            mark = mark_of(finding)
            yield Text.assemble((f"● {mark}", f"bold {getattr(palette, colour_of(mark))}"))
            yield from wrapped(Text(explanation_of(finding, language)), width)


class ExplanationScreen(ModalScreen[None]):
    DEFAULT_CSS = """
    ExplanationScreen { align: center middle; background: $background 70%; }
    Explanation {
        width: 76;
        max-width: 96%;
        padding: 1 2;
        background: $background;
        border: round $primary 70%;
        border-subtitle-color: $text-muted;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,q", "dismiss"),
        Binding("question_mark", "keys", id="help"),
    ]

    def __init__(
        self, view: View, section: Section | None, finding: Finding | None, language: str | None
    ) -> None:
        super().__init__()
        self.section, self.finding = section, finding
        self._text = Explanation(view, section, finding, language or locale_language())

    def compose(self) -> ComposeResult:
        yield self._text

    def action_keys(self) -> None:
        self.dismiss()
        self.app.call_later(self.app.run_action, "help")
