"""The system prompt, as a stack of policies."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from inspector.core.clients.native.records import Shadowed
from inspector.core.errors import InspectorError

Policy = str | Path | Callable[[str], str | None] | None

_NAMES = {
    "override": "override",
    "coordinator": "coordinator",
    "agent": "agent identity",
    "default": "default policy",
    "custom": "custom policy",
    "append": "appended text",
}


def caller() -> str:
    """The file and line of the nearest code that is not this package's."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else ""


@dataclass(frozen=True, kw_only=True)
class SystemPrompt:
    """Each layer is a text, a file, or a function that is given the mode.

    They are sent in this order. `custom` replaces `default`, and `override` replaces all.
    """

    coordinator: Policy = None
    agent: Policy = None
    default: Policy = None
    custom: Policy = None
    append: Policy = None
    override: Policy = None
    _made_at: str = field(default_factory=caller, init=False, repr=False, compare=False)


def layers_of(prompt: SystemPrompt, mode: str) -> Iterator[tuple[Shadowed, list[Shadowed]]]:
    """Each layer that is sent, with those that it shadows."""
    read = {
        key: _read(name, getattr(prompt, key), mode, prompt._made_at)
        for key, name in _NAMES.items()
    }
    layers = {key: layer for key, layer in read.items() if layer.text}
    if override := layers.pop("override", None):
        yield override, list(layers.values())
        return
    replaced = [layers.pop("default")] if {"custom", "default"} <= layers.keys() else []
    for key, layer in layers.items():
        yield layer, replaced if key == "custom" else []


def _read(name: str, policy: Policy, mode: str, made_at: str) -> Shadowed:
    if isinstance(policy, Path):
        try:
            text, source = policy.read_text("utf-8-sig"), str(policy)
        except UnicodeDecodeError:
            raise InspectorError(f"{policy} is not UTF-8 text; save it as UTF-8.") from None
        except OSError as error:
            raise InspectorError(f"Cannot read {policy}: {error.strerror}.") from None
    elif callable(policy):
        text, source = policy(mode) or "", f"{getattr(policy, '__name__', 'a function')}()"
    else:
        text, source = policy or "", made_at
    return Shadowed(name=name, source=source, text=text.strip())
