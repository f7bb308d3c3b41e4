"""What a detector is given."""

from collections.abc import Callable, Hashable
from typing import Any

from msgspec import Struct, field

from inspector.core.model import Context
from inspector.core.session import Snapshot
from inspector.core.settings import Settings
from inspector.core.workspace.files import Workspace

type Memo = dict[Hashable, Any]


class Scene(Struct, frozen=True, eq=False):
    snapshot: Snapshot
    workspace: Workspace
    settings: Settings
    earlier: Memo = field(default_factory=dict)  # from the review before
    memo: Memo = field(default_factory=dict)

    @property
    def context(self) -> Context:
        return self.snapshot.context

    def once[T](self, work: Callable[..., T], *arguments: Hashable) -> T:
        """`work` is done again only for arguments that the last review did not have."""
        key = work, arguments
        if key not in self.memo:
            self.memo[key] = self.earlier[key] if key in self.earlier else work(*arguments)
        result: T = self.memo[key]
        return result
