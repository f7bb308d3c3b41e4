"""Results and documents on their way in."""

from msgspec.structs import replace
from pydantic_core import to_json

from inspector.core import marks, reducers
from inspector.core.clients.common import tools
from inspector.core.library.values import sendable
from inspector.core.model import Item, Kind, Section
from inspector.core.session import Snapshot
from inspector.core.text import split_lines
from inspector.core.wire.parts import Part
from inspector.core.workspace.files import Workspace

_FETCHED = (Section.RETRIEVED, Section.TOOL_RESULTS)
_SHARE_OF_ROOM = 4  # the rounds that a compaction keeps must fit beside each other
_SMALLEST_ALLOWANCE = 300
_NOTE = 50  # tokens
_WIDEST_TOKEN = 16  # characters
_TEXT = Item("", Kind.NOTICE, Section.RETRIEVED, "", "")


def text_of(output: object) -> str:
    if isinstance(output, bytes):
        output = output.decode(errors="replace")
    elif isinstance(output, BaseException):
        output = f"{type(output).__name__}: {output}"
    elif output is not None and not isinstance(output, str):
        output = to_json(output, serialize_unknown=True, bytes_mode="base64").decode()
    return sendable(output or "")


def size_of(text: str, snapshot: Snapshot) -> int:
    """As this model counts."""
    return snapshot.estimate(replace(_TEXT, text=text))


def allowance(snapshot: Snapshot) -> int:
    """The most for one document or result: a share of the room that nothing else has taken."""
    taken = sum(size for name, size in snapshot.budget.sections.items() if name not in _FETCHED)
    room = (snapshot.context.limits.compacts_at or 0) - taken
    return max(_SMALLEST_ALLOWANCE, room // _SHARE_OF_ROOM)


def cut(text: str, limit: int, snapshot: Snapshot, call: Part | None = None) -> str | None:
    """None if it is within the limit."""
    if len(text) <= limit * _WIDEST_TOKEN and size_of(text, snapshot) <= limit:
        return None

    def count(draft: str) -> int:
        return size_of(draft, snapshot)

    room, body = max(limit - _NOTE, _NOTE), None
    if call and (purpose := tools.purpose_of(call)) != "read":
        command = tools.command_of(call, "")
        body = reducers.extract(
            text, room, count, command.line if command else "", purpose == "search"
        )
    kept = "its failures, counts and first hits" if body else "its start and end"
    body = body or reducers.trim(text, room, count) or text[:room]
    words = f"Cut from {len(text):,} characters to {kept}. The rest can be recalled."
    return f"{marks.mark(words, marks.reference_to(text))}\n{body}"


def file_shown(text: str, path: str, workspace: Workspace) -> str | None:
    """`path`, if the text is all of that file, so that the inspector can tell when it changes."""
    file = workspace.read(path) if path else None
    lines = split_lines(text.removeprefix("\ufeff"))
    return path if file and file.text and split_lines(file.text) == lines else None
