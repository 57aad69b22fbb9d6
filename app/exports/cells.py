"""How stored values are spelt in CSV, so that R, pandas and spreadsheets all read them rightly."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from io import StringIO
from typing import Any

from forethought.exports.columns import COLUMNS

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SIGNED_NUMBER = re.compile(r"[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


@lru_cache(maxsize=4096)
def as_text(value: str) -> str:
    if _SIGNED_NUMBER.fullmatch(value):
        return value
    escaped = f"'{value}" if value.startswith(FORMULA_STARTS) else value
    # Some Pythons leave a lone carriage return unquoted, and what follows would begin a row.
    return re.sub("\r(?!\n)", "\n", escaped)


@lru_cache(maxsize=4096)
def _text(value: str | None) -> str:
    if not value:
        return ""
    csv.writer(line := StringIO()).writerow([as_text(value)])
    return line.getvalue().removesuffix("\r\n")


def _time(value: str | None) -> str:
    return f"{value[:10]}T{value[11:19]}.{value[20:23]:0<3}Z" if value else ""


def _number(value: float | None) -> str:
    return "" if value is None else repr(value)


_SPELLINGS: dict[str, Callable[[Any], str]] = {
    "text": _text,
    "boolean": {True: "TRUE", False: "FALSE", None: ""}.__getitem__,
    "time": _time,
    "integer": _number,
    "number": _number,
}


def lines(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """Each different value of a column is spelt once, and no loop over cells runs in Python."""
    columns = []
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        spell = _SPELLINGS[COLUMNS[name].kind]
        columns.append(map({value: spell(value) for value in set(cells)}.__getitem__, cells))
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"
