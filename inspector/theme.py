"""The two themes, and the same colours for widgets that draw their own lines."""

from collections.abc import Mapping

from msgspec import Struct
from textual.dom import DOMNode
from textual.theme import Theme

from inspector.core.model import Section
from inspector.display import SECTION_COLOURS


class Palette(Struct, frozen=True, eq=False):
    name: str
    background: str
    track: str
    cursor: str
    text: str
    muted: str
    faint: str
    accent: str
    good: str
    warning: str
    danger: str
    keyword: str
    added: str  # backgrounds in a diff: blue and orange, not green and red
    removed: str
    sections: Mapping[Section, str]

    def theme(self) -> Theme:
        return Theme(
            name=self.name,
            dark=self is DARK,
            primary=self.accent,
            accent=self.accent,
            foreground=self.text,
            background=self.background,
            surface=self.background,
            panel=self.track,
            success=self.good,
            warning=self.warning,
            error=self.danger,
            variables={
                "border-blurred": self.faint,
                "footer-background": self.background,
                "footer-description-foreground": self.muted,
                "scrollbar": self.faint,
                "scrollbar-background": self.background,
            },
        )


DARK = Palette(
    name="inspector-dark",
    background="#11141C",
    track="#1E2330",
    cursor="#283047",
    text="#DDE2EE",
    muted="#8F98AE",
    faint="#3D455C",
    accent="#7FB4FF",
    good="#4FD1A5",
    warning="#F2C14E",
    danger="#FF8A7A",
    keyword="#D7A2F0",
    added="#14304F",
    removed="#45261A",
    sections=SECTION_COLOURS,
)
LIGHT = Palette(
    name="inspector-light",
    background="#FBFBFD",
    track="#E8EAF1",
    cursor="#D9E4F8",
    text="#1D2230",
    muted="#5C657A",
    faint="#B9BFCE",
    accent="#1D5FBF",
    good="#067552",
    warning="#8F5E00",
    danger="#BA3220",
    keyword="#8036A8",
    added="#D8EAFD",
    removed="#FCE3D2",
    sections={**SECTION_COLOURS, Section.USER: "#1D2230", Section.MEMORY: "#DDCE22"},
)


def palette_of(node: DOMNode) -> Palette:
    return LIGHT if node.app.theme == LIGHT.name else DARK
