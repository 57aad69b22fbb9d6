"""All tables as one XLSX workbook, with a codebook and the study's settings."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from forethought.exports.columns import COLUMNS
from forethought.exports.files import Table
from forethought.models.errors import InputError
from forethought.studies.design import Design

CODEBOOK = "codebook"
SETTINGS = "settings"
SETTINGS_HEADER = ("section", "setting", "value")
ROWS_IN_A_SHEET = 1_048_575  # below the header

Rows = Iterator[Sequence[Any]]


def write(tables: Sequence[Table], design: Design, path: Path) -> None:
    import xlsxwriter

    options = {
        "constant_memory": True,
        "tmpdir": path.parent,  # the shared one may be small, and is no place for names
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
        "use_zip64": True,
    }
    book = xlsxwriter.Workbook(path, options)
    for table in tables:
        rows: Rows = chain.from_iterable(table.chunks)
        if table.name == "answers":
            rows = _with_numbers(table.columns, rows)
        _add_sheets(book, table.name, table.columns, rows)
    codebook = ((table.name, name, *COLUMNS[name]) for table in tables for name in table.columns)
    _add_sheets(book, CODEBOOK, ("table", "column", "type", "unit", "meaning"), codebook)
    _add_sheets(book, SETTINGS, SETTINGS_HEADER, _settings(design))
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise InputError(f"The workbook cannot be written: {error}.") from None


def _add_sheets(book: Any, name: str, header: Sequence[str], rows: Rows) -> None:
    """A long table goes on in `NAME 2`, `NAME 3` and so on."""
    for part in count(1):
        sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
        sheet.freeze_panes(1, 0)
        for place, title in enumerate(header):
            sheet.set_column(place, place, 19 if title.endswith("_at") else max(15, len(title) + 2))
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        _fill(sheet, islice(rows, ROWS_IN_A_SHEET))
        if (following := next(rows, None)) is None:
            return
        rows = chain([following], rows)


def _fill(sheet: Any, rows: Iterable[Sequence[Any]]) -> None:
    """Never through `sheet.write`, which takes some text for formulas and links."""
    writers = {
        str: sheet.write_string,
        int: sheet.write_number,
        float: sheet.write_number,
        bool: sheet.write_boolean,
        datetime: sheet.write_datetime,
    }
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            if cell is not None:
                writers[type(cell)](row, column, cell)


def _with_numbers(columns: list[str], answers: Rows) -> Rows:
    """Unlike the other formats, a sheet can hold numbers and text in one column."""
    for row in answers:
        cells = dict(zip(columns, row, strict=True))
        if cells["answer"] and cells["kind"] in ("number", "scale"):
            cells["answer"] = float(cells["answer"])
        yield list(cells.values())


def _settings(design: Design) -> Rows:
    values = design.values()
    sections = {name: values.pop(name) for name in ("play", "texts", "recruitment")}
    sections["questions"] = {question["name"]: question for question in values.pop("questions")}
    for section, settings in {"study": values, **sections}.items():
        for name, value in settings.items():
            yield section, name, json.dumps(value, ensure_ascii=False)
