"""HTML as a tree, so that a string can only ever be text or an attribute's value."""

from xml.etree.ElementTree import Element


def tag(selector: str, /, *children: Element | str, **attributes: object) -> Element:
    """`selector` is a name and its classes, as in "li.finding.high"."""
    name, *classes = selector.split(".")
    values = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    element = Element(name, values | ({"class": " ".join(classes)} if classes else {}))
    for part in children:
        if isinstance(part, Element):
            element.append(part)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + part
        else:
            element.text = (element.text or "") + part
    return element


def percent(part: float, whole: float) -> str:
    return f"{100 * part / max(1, whole):.3f}%"
