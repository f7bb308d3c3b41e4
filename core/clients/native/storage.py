"""Where logs are kept, unless their agent chooses a place."""

import re
from pathlib import Path

from inspector.core.model import item_id

KEY, NAME = "native", "ContextLog"
HEADER = "context-log"
VERSION = 1


def logs_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("context-inspector") / "logs"


def store_of(project: Path) -> Path:
    name = re.sub(r"[^\w-]", "_", project.name, flags=re.ASCII)[:40]
    return logs_folder() / f"{name}-{item_id(project.as_posix())}"
