"""Failures that the user can act on."""


class InspectorError(Exception):
    """Its message is one sentence that names the cause."""
