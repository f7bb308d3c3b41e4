"""Context Inspector: see what a coding agent's model will be sent next.

The names here are the library for agents of your own. Each is loaded when it is first used.
"""

TYPE_CHECKING = False  # importing `typing` would slow every command's start

if TYPE_CHECKING:
    from inspector.core.errors import InspectorError
    from inspector.core.library.log import ContextLog
    from inspector.core.library.policy import SystemPrompt
    from inspector.core.library.values import (
        ContextOverflowError,
        Image,
        Passage,
        Reply,
        Tool,
        ToolCall,
    )

__all__ = [
    "ContextLog",
    "ContextOverflowError",
    "Image",
    "InspectorError",
    "Passage",
    "Reply",
    "SystemPrompt",
    "Tool",
    "ToolCall",
]

_HOMES = {"ContextLog": "library.log", "SystemPrompt": "library.policy", "InspectorError": "errors"}

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"inspector.core.{_HOMES.get(name, 'library.values')}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
