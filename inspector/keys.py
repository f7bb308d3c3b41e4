"""Every key has a name, by which the settings file can move it."""

import re
import string
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations

from textual.binding import Binding, BindingType
from textual.keys import Keys, format_key

_NOT_A_NAME = re.compile(r"\W+")
_MODIFIERS = ("alt", "ctrl", "hyper", "meta", "shift", "super")
_SEPARATORS = {",": "comma", " ": "space"}

type Groups = Mapping[str, Iterable[BindingType]]


def named(*bindings: Binding) -> list[BindingType]:
    """One without an id is named after its action: `tab('why')` is `tab_why`."""
    return [replace(b, id=b.id or _NOT_A_NAME.sub("_", b.action).strip("_")) for b in bindings]


def bindings_in(bindings: Iterable[BindingType]) -> Iterator[Binding]:
    return (entry for entry in bindings if isinstance(entry, Binding))


def moved(binding: Binding, keymap: Mapping[str, str]) -> Binding:
    """With the keys that the user has given it."""
    keys = keymap.get(binding.id or "")
    return binding.with_key(keys) if keys else binding


def keymap_of(chosen: Mapping[str, Iterable[str]], screens: Iterable[Groups]) -> dict[str, str]:
    """For Textual. Raises ValueError for a name or key that is unknown, or a key with two uses."""
    from inspector.core.settings_file import check_names

    together = [[b for group in screen.values() for b in bindings_in(group)] for screen in screens]
    known = sorted({binding.id for bindings in together for binding in bindings if binding.id})
    check_names(chosen, known, "keys.")
    keymap = {name: ",".join(_key(name, key) for key in keys) for name, keys in chosen.items()}
    for bindings in together:
        for pair in combinations(bindings, 2):
            one, other = sorted(pair, key=lambda binding: binding.id not in keymap)
            shared = _keys_of(moved(one, keymap)) & _keys_of(moved(other, keymap))
            if shared and one.id in keymap and one.id != other.id:
                key = format_key(min(shared))
                raise ValueError(f"keys.{one.id}: {key} is the key of {other.id}; move that too")
    return keymap


def _keys_of(binding: Binding) -> set[str]:
    return set(binding.key.split(","))


def _key(name: str, written: str) -> str:
    """As Textual spells it: "?" is question_mark, and "Ctrl+X" is ctrl+x."""
    *modifiers, key = [written] if len(written) == 1 else written.lower().split("+")
    is_character = len(key) == 1 and key.isprintable()
    is_known = is_character or key in {*Keys, *map(_spelled, string.punctuation)}
    if not is_known or not set(modifiers) <= set(_MODIFIERS):
        raise ValueError(f"keys.{name}: {written!r} is not a key, such as x, X, ?, f2 or ctrl+x")
    if modifiers == ["shift"] and len(key) == 1:  # a terminal sends the capital
        return key.upper()
    return "+".join([*sorted(modifiers), _spelled(key)])


def _spelled(key: str) -> str:
    return _SEPARATORS.get(key) or next(iter(Binding.make_bindings([Binding(key, "")]))).key
