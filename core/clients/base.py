"""What the rest of the product asks of an agent's package."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Protocol, runtime_checkable

from msgspec import Struct

from inspector.core.clients.common.sample import Sample
from inspector.core.clients.events import Events, Moment
from inspector.core.editing.plan import Plan
from inspector.core.model import Context, Source, Usage
from inspector.core.wire.request import Request
from inspector.core.workspace.files import Workspace


class Listing(Struct, frozen=True):
    """A session, before it is opened."""

    source: Source
    id: str
    modified: float


class Overview(Struct, frozen=True):
    """A session at a glance, from its two ends."""

    source: Source
    client_name: str
    folder: str
    title: str  # the first prompt, if there is one yet
    updated: datetime | None
    is_unused_fork: bool = False
    may_follow: bool = True  # False if it is known not to have begun by clearing another


type Step = tuple[str, ...]  # a program and its arguments


class Resumption(Struct, frozen=True):
    """How a fork is continued. A session chooses neither a program nor an option."""

    identity: str
    folder: str = ""
    steps: tuple[Step, ...] = ()


class Editor(Protocol):
    """The optional half of a client: carrying out plans."""

    def edited(self, plan: Plan, usage: Mapping[str, Usage]) -> Context:
        """The context after `plan`, with `usage` on the calls that it names."""

    def fork_path(self, project: Path | None) -> Path:
        """A new path from which the agent resumes."""

    def write_fork(
        self, plan: Plan, usage: Mapping[str, Usage], total: int, path: Path, out: BinaryIO
    ) -> None:
        """Write `edited(plan, usage)`, of `total` tokens, as a session to be named `path`."""

    def check_current(self) -> None:
        """Raises SessionGrew if the session has gone on, and InspectorError if it was rewritten."""

    def resumption(self, fork: Path, project: Path | None) -> Resumption: ...


@runtime_checkable
class LiveEditor(Editor, Protocol):
    """For a log whose agent reads it again before each request.

    Both ways of writing raise SessionGrew if anything but turns has been added meanwhile.
    """

    def append(
        self, plan: Plan, usage: Mapping[str, Usage], growth: int, is_automatic: bool = False
    ) -> None:
        """Make the log read as `edited(plan, usage)`, which is `growth` tokens larger."""

    def last_edit(self) -> str | None:
        """What `undo` would take back, in words."""

    def undo(self) -> None: ...


class Conversation(Protocol):
    """A client's own, unchanging record of one context."""

    def next_request(self, draft: str | None = None) -> Request: ...

    def last_request(self) -> Request | None:
        """What the last call was sent, if it was made in this context."""

    def subagent(self, call_id: str) -> Source | None:
        """The session of the subagent that this tool call started."""

    def editor(self) -> Editor:
        """Raises InspectorError, with the reason, if this session cannot be forked."""


class Transcript(Protocol):
    """A session file being followed."""

    path: Path  # where it is now
    generation: int  # rises when the file changes in any way but growth

    @property
    def identity(self) -> str:
        """The session's own id; for an API log, its resolved path."""

    @property
    def folder(self) -> str:
        """The agent's working directory, as recorded."""

    @property
    def agent_folders(self) -> list[Path]:
        """The agent's own folders, which may be read besides the project."""

    @property
    def side_folders(self) -> list[Path]:
        """Beside the session: where long results and saved notes go."""

    @property
    def own_memory(self) -> list[Path]:
        """The files, and folders of files, in which the agent keeps memory outside the project."""

    def refresh(self) -> bool:
        """Read what has changed in the file. Returns whether anything had."""

    def context(self, workspace: Workspace) -> Context: ...

    def events(self) -> Events:
        """A new reader of the whole session. It is good until `generation` rises."""

    def until(self, moment: Moment) -> Transcript:
        """The session as it stood then."""


class Client(Protocol):
    key: str
    name: str

    def recognises(self, sample: Sample) -> bool:
        """Told from the content, never from the name or place."""

    def open(self, source: Source) -> Transcript: ...

    def listings(self, folder: Path | None = None) -> Iterator[Listing]:
        """Sessions on this machine: all, or those that may have been started in `folder`."""

    def neighbours(self, source: Source) -> Iterator[Source]:
        """The sessions among which one that follows `source` would appear."""

    def overview(self, source: Source) -> Overview | None:
        """None for a subagent, or if there is no conversation in it."""
