"""The rows of a worksheet, as XML. XlsxWriter, which makes all else, is slow over each cell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from html import escape
from itertools import starmap
from typing import Any

_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_LONGEST_TEXT = 32_767
# What XML cannot hold is spelt _xHHHH_, and so is the _ of a text that reads like that.
_UNSPELLABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def as_xml(rows: Iterable[Sequence[Any]], letters: Sequence[str]) -> Iterator[str]:
    """From the second row on, in the columns with these letters."""
    cells = "".join(f'<c r="{letter}{{0}}"{{{i}}}' for i, letter in enumerate(letters, 1))
    rest = lru_cache(4096, typed=True)(_rest_of_cell)  # not shared, so that no name outlives it
    numbered = ((str(number), *map(rest, row)) for number, row in enumerate(rows, 2))
    return starmap(f'<row r="{{0}}">{cells}</row>'.format, numbered)


def _rest_of_cell(value: object) -> str:
    """Text is never a formula or a link. Style 1 is that of times."""
    if value is None:
        return "/>"
    if isinstance(value, str):
        text = _UNSPELLABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", value[:_LONGEST_TEXT])
        space = ' xml:space="preserve"' if text != text.strip() else ""
        return f' t="inlineStr"><is><t{space}>{escape(text, quote=False)}</t></is></c>'
    if isinstance(value, datetime):
        return f' s="1"><v>{(value - _EPOCH) / timedelta(days=1)}</v></c>'
    return f' t="b"><v>{value:d}</v></c>' if isinstance(value, bool) else f"><v>{value}</v></c>"
