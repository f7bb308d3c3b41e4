"""Pure functions that shorten a tool's output and keep what the model needs.

Each returns the new text, or None where it does not apply or would save too little.
"""

from inspector.core.reducers.differences import difference
from inspector.core.reducers.extraction import extract
from inspector.core.reducers.narrowing import narrow
from inspector.core.reducers.trimming import trim

__all__ = ["difference", "extract", "narrow", "trim"]
