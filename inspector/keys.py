"""Every key has a name, by which the settings file can move it."""

import re
from dataclasses import replace

from textual.binding import Binding, BindingType

_NOT_A_NAME = re.compile(r"\W+")


def named(*bindings: Binding) -> list[BindingType]:
    """One without an id is named after its action: `tab('why')` is `tab_why`."""
    return [replace(b, id=b.id or _NOT_A_NAME.sub("_", b.action).strip("_")) for b in bindings]
