"""How stored values are spelt in CSV, so that R, pandas and spreadsheets all read them rightly."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from forethought.exports.columns import COLUMNS

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


@lru_cache(maxsize=4096)
def as_text(value: str | None) -> str | None:
    if not value or _SIGNED_NUMBER.fullmatch(value):
        return value
    escaped = f"'{value}" if value.startswith(FORMULA_STARTS) else value
    # Some Pythons leave a lone carriage return unquoted, and what follows would begin a row.
    return re.sub("\r(?!\n)", "\n", escaped)


@lru_cache(maxsize=64)
def _time(value: datetime | None) -> str | None:
    return value.isoformat(timespec="milliseconds") + "Z" if value else None


_SPELLINGS: dict[str, Callable[[Any], object]] = {
    "text": as_text,
    "boolean": {True: "TRUE", False: "FALSE"}.get,
    "time": _time,
}


def spelt(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterable[Sequence[Any]]:
    """Column by column, which keeps the loop over cells out of Python."""
    spellings = (_SPELLINGS.get(COLUMNS[name].kind) for name in names)
    columns = zip(spellings, zip(*rows, strict=True), strict=True)
    return zip(*(map(spell, cells) if spell else cells for spell, cells in columns), strict=True)
