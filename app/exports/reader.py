"""Reads any table that a user brings: CSV, XLSX or Parquet, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from forethought.exports.cells import FORMULA_STARTS
from forethought.exports.limits import LARGE, MAX_COLUMNS, MAX_LINE, Limits, require_within
from forethought.exports.xlsx_reader import open_workbook
from forethought.models.errors import InputError

_ROWS_ABOVE_HEADER = 50
_SEPARATORS = ",;\t| "
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class Wanted(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str] = ()
    others: bool = False  # whether to keep every other column that has a heading
    limits: Limits = LARGE

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    def find(self, header: Iterable[object]) -> dict[int, str]:
        """The wanted columns by their places, however their names are spelt."""
        known = {_letters(name): name for name in self.names}
        return {
            place: known.get(key) or _cell(cell)
            for place, cell in enumerate(header)
            if (key := _letters(cell)) in known or (self.others and key)
        }

    def missing(self, header: Iterable[object]) -> list[str]:
        found = self.find(header).values()
        return [name for name in self.required if name not in found]

    def places(self, header: Sequence[object]) -> dict[int, str]:
        if missing := self.missing(header):
            raise InputError(
                f"The table has no column called {' or '.join(missing)}. "
                f"It needs a header row with: {', '.join(self.required)}."
            )
        names = list((places := self.find(header)).values())
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"The table has two columns called {twice[0]}. Remove one.")
        return places


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


def read_table(path: Path, wanted: Wanted, sheets: Sequence[str] = ()) -> pd.DataFrame:
    """The wanted columns as text, indexed by the row numbers that a spreadsheet would show.

    In a workbook, they are sought in `sheets`, or else in all.
    """
    content = _content(path, wanted.limits)
    if content.startswith(b"PK\x03\x04"):
        return _tidy(_read_workbook(content, wanted, sheets), wanted)
    reader = _read_parquet if content.startswith(b"PAR1") else _read_text
    return _tidy(reader(content, wanted), wanted)


def sheet_names(path: Path) -> list[str]:
    """Empty unless the file is a workbook."""
    if not is_zipfile(path):
        return []
    with open_workbook(_content(path, LARGE), LARGE) as book:
        return book.sheet_names


def _content(path: Path, limits: Limits) -> bytes:
    require_within(path.stat().st_size, limits.n_bytes, "bytes")
    return path.read_bytes()


def take_table(frame: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """The same for a table in memory, whose rows go by their positions."""
    return _tidy(_named(frame, wanted.places(list(frame.columns))).reset_index(drop=True), wanted)


def _named(frame: pd.DataFrame, places: dict[int, str]) -> pd.DataFrame:
    return frame.iloc[:, list(places)].set_axis(list(places.values()), axis="columns")


def _decoded(content: bytes) -> io.TextIOWrapper:
    """Not a `StringIO`, which takes four bytes for a character."""
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is not CSV, XLSX or Parquet. Save it as one of these.")
    return io.TextIOWrapper(io.BytesIO(str(decoded).encode()), "utf-8")


def _read_text(content: bytes, wanted: Wanted) -> pd.DataFrame:
    text = _decoded(content)
    require_within(max(map(len, text), default=0), MAX_LINE, "characters in a line")
    text.seek(0)
    top = list(islice(text, _ROWS_ABOVE_HEADER)) or [""]
    header, above, separator = min(
        (
            (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []), i, separator)
            for i, line in enumerate(top)
            for separator in _SEPARATORS
        ),
        key=lambda candidate: len(wanted.missing(candidate[0][:MAX_COLUMNS])),
    )
    require_within(len(header), MAX_COLUMNS, "columns")
    places = wanted.places(header)
    text.seek(0)
    for _ in range(above):
        text.readline()
    start, skips_spaces = text.tell(), separator != "\t"
    try:
        # pandas pads rows to the widest, so a small file can make a huge table.
        rows = csv.reader(text, delimiter=separator, skipinitialspace=skips_spaces)
        widths = Counter(map(len, islice(rows, wanted.limits.rows + 2)))
        wanted.limits.require_shape(widths.total() - 1, max(widths))
        text.seek(start)
        # The header is read as a row too, which tells pandas how wide the table is.
        frame = pd.read_csv(
            text,
            sep=separator,
            header=None,
            usecols=list(places),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=skips_spaces,
        )
    except InputError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"The file cannot be read as a table: {str(error).strip()}") from None
    return frame.rename(columns=places).set_axis(frame.index + above + 1).iloc[1:]


def _read_workbook(content: bytes, wanted: Wanted, names: Sequence[str]) -> pd.DataFrame:
    with open_workbook(content, wanted.limits) as book:
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            or [[]]
            for name in names or book.sheet_names
        }

    if not sheets:
        raise InputError("The workbook has no sheets.")

    def lack(row: Sequence[object]) -> int:
        return len(wanted.missing(row))

    headers = {name: min(rows[:_ROWS_ABOVE_HEADER], key=lack) for name, rows in sheets.items()}
    wanted.places(min(headers.values(), key=lack))
    # A table may go on over several sheets.
    matching = [name for name, header in headers.items() if not lack(header)]
    frames = []
    for name in matching:
        first = sheets[name].index(headers[name]) + 1
        frame = _named(pd.DataFrame(sheets[name], dtype=object), wanted.places(headers[name]))
        labels = [f"{i + 1} of sheet {name}" if len(matching) > 1 else i + 1 for i in frame.index]
        frames.append(frame.set_axis(labels).iloc[first:])
    return pd.concat(frames)


def _read_parquet(content: bytes, wanted: Wanted) -> pd.DataFrame:
    from forethought.exports.parquet_reader import read_columns

    return read_columns(content, wanted.places, wanted.limits)


def _tidy(frame: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """Without empty rows, and without the header where files were pasted together."""
    require_within(len(frame), wanted.limits.rows, "rows")
    names = dict.fromkeys([*wanted.names, *frame.columns])
    text = pd.DataFrame({name: _as_text(frame[name]) for name in names if name in frame})
    first = text.columns[0]
    spellings = [cell for cell in text[first].unique() if _letters(cell) == _letters(first)]
    is_kept = text.ne("").any(axis="columns").to_numpy(copy=True)
    for row in np.flatnonzero(text[first].isin(spellings)):
        is_kept[row] = list(map(_letters, text.iloc[row])) != list(map(_letters, text.columns))
    return text[is_kept]


def _as_text(column: "pd.Series[Any]") -> "pd.Series[str]":
    codes, distinct = column.factorize(use_na_sentinel=False)
    cells = pd.Series([_cell(value) for value in distinct.tolist()], dtype=str)
    return cells.take(codes).set_axis(column.index)


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        if pd.isna(value):
            return ""
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    text = value.replace("\x00", "").strip().strip("\ufeff\u200b")
    # An export puts a ' before text that a spreadsheet would run.
    return text[1:] if text.startswith("'") and text.startswith(FORMULA_STARTS, 1) else text
