"""Reads any table that a user brings: CSV, XLSX or Parquet, as people really save them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np
import pandas as pd

from forethought.exports.cells import FORMULA_STARTS
from forethought.models.errors import InputError

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MAX_BYTES = 500_000_000  # also once unpacked
MAX_ROWS = 5_000_000
_ROWS_ABOVE_HEADER = 50
_SEPARATORS = ",;\t| "
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


class Wanted(NamedTuple):
    required: Sequence[str]
    optional: Sequence[str] = ()
    others: bool = False  # whether to keep every other column that has a heading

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
    _require_within(path.stat().st_size, MAX_BYTES, "bytes")
    content = path.read_bytes()
    if content.startswith(b"PK\x03\x04"):
        return _tidy(_read_workbook(content, wanted, sheets), wanted)
    reader = _read_parquet if content.startswith(b"PAR1") else _read_text
    return _tidy(reader(content, wanted), wanted)


def sheet_names(path: Path) -> list[str]:
    """Empty unless the file is a workbook."""
    if not is_zipfile(path):
        return []
    _require_within(path.stat().st_size, MAX_BYTES, "bytes")
    with _workbook(path.read_bytes()) as book:
        return book.sheet_names


def take_table(frame: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """The same for a table in memory, whose rows go by their positions."""
    return _tidy(_named(frame, wanted.places(list(frame.columns))).reset_index(drop=True), wanted)


def _named(frame: pd.DataFrame, places: dict[int, str]) -> pd.DataFrame:
    return frame.iloc[:, list(places)].set_axis(list(places.values()), axis="columns")


def _read_text(content: bytes, wanted: Wanted) -> pd.DataFrame:
    from charset_normalizer import from_bytes

    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file is not CSV, XLSX or Parquet. Save it as one of these.")
    text = io.StringIO(str(decoded), newline=None)
    top = [line[:100_000] for line in islice(text, _ROWS_ABOVE_HEADER)] or [""]
    header, above, separator = min(
        (
            (next(csv.reader([line], delimiter=separator, skipinitialspace=True), []), i, separator)
            for i, line in enumerate(top)
            for separator in _SEPARATORS
        ),
        key=lambda candidate: len(wanted.missing(candidate[0])),
    )
    places = wanted.places(header)
    text.seek(0)
    for _ in range(above):
        text.readline()
    try:
        # The header is read as a row too, which tells pandas how wide the table is.
        frame = pd.read_csv(
            text,
            sep=separator,
            header=None,
            usecols=list(places),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=separator != "\t",
            nrows=MAX_ROWS + 2,
        )
    except ValueError as error:
        raise InputError(f"The file cannot be read as a table: {str(error).strip()}") from None
    return frame.rename(columns=places).set_axis(frame.index + above + 1).iloc[1:]


@contextmanager
def _workbook(content: bytes) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        unpacked = sum(entry.file_size for entry in ZipFile(io.BytesIO(content)).infolist())
        _require_within(unpacked, MAX_BYTES, "bytes once unpacked")
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (BadZipFile, CalamineError):
        raise InputError("The file is zipped, but is no XLSX workbook. Unzip it first.") from None


def _read_workbook(content: bytes, wanted: Wanted, names: Sequence[str]) -> pd.DataFrame:
    with _workbook(content) as book:
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            or [[]]
            for name in names or book.sheet_names
        }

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
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        _require_within(file.metadata.num_rows, MAX_ROWS, "rows")
        places = wanted.places(names := file.schema_arrow.names)
        table = file.read([names[place] for place in places])
    except (ArrowException, OSError) as error:
        raise InputError(f"The Parquet file is damaged: {str(error).splitlines()[0]}") from None
    frame: pd.DataFrame = table.to_pandas(ignore_metadata=True, integer_object_nulls=True)
    return frame.set_axis(list(places.values()), axis="columns").set_axis(frame.index + 1)


def _require_within(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(f"A table can have at most {limit:,} {unit}. Split it by participant.")


def _tidy(frame: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """Without empty rows, and without the header where files were pasted together."""
    _require_within(len(frame), MAX_ROWS, "rows")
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
