"""What the parts of a lesson file share."""

import difflib
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


def nearest(name: str, known: Iterable[str]) -> str:
    names = list(known)
    close = difflib.get_close_matches(name, names, 1)
    return f"the nearest is {close[0]}" if close else f"there are {', '.join(names)}"


class Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            raise ValueError("it must be a table")
        for key in table:
            if key not in cls.model_fields:
                raise ValueError(f"there is no key {key}; {nearest(key, cls.model_fields)}")
        return table
