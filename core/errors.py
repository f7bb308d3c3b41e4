"""Failures that the user can act on."""


class InspectorError(Exception):
    """Its message is one sentence that names the cause."""


class SessionGrew(InspectorError):  # noqa: N818 - a state to catch up with, more than an error
    """Records arrived after the snapshot from which a fork was being written."""

    def __init__(self) -> None:
        super().__init__("The session went on while the fork was being written; try again.")
