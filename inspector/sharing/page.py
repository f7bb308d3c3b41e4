"""The digest as one HTML page, which needs no script and may load nothing."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from inspector.core.errors import InspectorError
from inspector.core.text import plural
from inspector.display import SECTION_NAMES
from inspector.sharing import charts
from inspector.sharing.digest import PRIVACY, Digest, Note, Quotation
from inspector.sharing.elements import tag
from inspector.theme import DARK, LIGHT, Palette

_START = "<!doctype html>\n<!-- A report by Context Inspector -->\n"
_COLOURS = ("background", "track", "text", "muted", "faint", "accent", "good", "warning", "danger")


def _check_replaceable(path: Path) -> None:
    """Only an earlier page is, so no slip of the hand can cost a session."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_START)) == _START.encode():
                return
    raise InspectorError(f"{path} exists and is not an earlier report; choose another name.")


def write_page(page: str, path: Path) -> None:
    try:
        _check_replaceable(path)
        path.write_bytes(page.encode())
    except OSError as error:
        raise InspectorError(f"Cannot write {path}: {error.strerror}.") from None


def as_html(digest: Digest) -> str:
    style = _style()
    fingerprint = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{fingerprint}'; base-uri 'none'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=f"{policy}; form-action 'none'"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Context of {digest.folder}"),
        tag("style", style),
    )
    header = tag(
        "header",
        tag("p.brand", "Context Inspector"),
        tag("h1", digest.folder),
        tag("p.muted", digest.about),
    )
    cards = (_budget(digest), *_timeline(digest), _findings(digest), _largest(digest))
    body = tag("body", header, tag("main", *cards, *_unknowns(digest)), tag("footer", PRIVACY))
    return _START + tostring(tag("html", head, body, lang="en"), "unicode", method="html") + "\n"


def _style() -> str:
    def variables(palette: Palette) -> str:
        colours = {name: getattr(palette, name) for name in _COLOURS}
        colours |= {section.value: colour for section, colour in palette.sections.items()}
        return f":root{{{''.join(f'--{name}:{value};' for name, value in colours.items())}}}"

    return "\n".join(
        (
            variables(LIGHT),
            f"@media screen and (prefers-color-scheme: dark){{{variables(DARK)}}}",
            *(f".{name}{{--ink:var(--{name})}}" for name in (*SECTION_NAMES, *_COLOURS[5:])),
            files(__package__).joinpath("page.css").read_text("utf-8"),
        )
    )


def _budget(digest: Digest) -> Element:
    free, reserve = digest.limits.room(digest.total)
    rows = [(key.value, SECTION_NAMES[key], size) for key, size in digest.sections.items()]
    rows += [(name, name, size) for name, size in (("free", free), ("reserve", reserve)) if size]
    legend = (
        tag(f"li.{look}", tag("span.key", name), " ", tag("b", f"{size:,}"))
        for look, name, size in rows
    )
    return tag(
        "section",
        tag("h2", "The next request"),
        tag("p.total", tag("strong", f"{digest.total:,}"), f" {digest.share}"),
        charts.budget_bar(digest),
        tag("ul.legend", *legend),
        tag("ul.facts", *(tag("li", fact) for fact in digest.outlook)),
    )


def _timeline(digest: Digest) -> Iterator[Element]:
    if digest.calls:
        departures = (
            tag("li", tag("p", departure.title), *map(_quotation, departure.lost))
            for departure in digest.departures
        )
        yield tag(
            "section",
            tag("h2", "Timeline ", tag("small", digest.call_totals)),
            tag("div.plot", charts.call_chart(digest)),
            tag("ul.departures", *departures),
        )


def _findings(digest: Digest) -> Element:
    found = tag("ul.findings", *map(_finding, digest.findings))
    return tag(
        "section",
        tag("h2", plural(digest.finding_count, "finding")),
        found if digest.findings else tag("p.muted", "Nothing stale, contradictory or wasteful."),
    )


def _finding(note: Note) -> Element:
    return tag(
        f"li.{note.colour}",
        tag("h3", note.kind, " ", tag("small", note.severity)),
        tag("p", note.message),
        *map(_quotation, note.quotations),
        tag("p.muted", note.fix),
    )


def _quotation(quotation: Quotation) -> Element:
    return tag("blockquote", tag("cite", quotation.source), " ", tag("code", quotation.text))


def _largest(digest: Digest) -> Element:
    rows = (
        tag(
            f"li.{item.section}",
            tag("code", item.label),
            tag("span.key", SECTION_NAMES[item.section]),
            charts.gauge(item.section, item.tokens, digest.largest[0].tokens),
            tag("b", item.figure),
        )
        for item in digest.largest
    )
    title = tag("h2", "Largest items ", tag("small", "in tokens; ~ is an estimate"))
    return tag("section", title, tag("ol.largest", *rows))


def _unknowns(digest: Digest) -> Iterator[Element]:
    if digest.unknowns:
        said = tag("ul.unknowns", *(tag("li", sentence) for sentence in digest.unknowns))
        yield tag("section", tag("h2", "What the file cannot tell"), said)
