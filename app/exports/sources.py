"""A `Dataset` from wherever moves are kept: a file, an exported folder, a table or a study."""

import json
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

from forethought.exports import values, workbook
from forethought.exports.columns import COLUMNS
from forethought.exports.dataset import SETTINGS_FILE
from forethought.exports.limits import LARGE
from forethought.exports.reader import Wanted, read_table, sheet_names, take_table
from forethought.models.contract import Settings
from forethought.models.dataset import Dataset, task_of
from forethought.models.errors import InputError
from forethought.models.moves import MOVE_COLUMNS, refuse
from forethought.store import dataset as store
from forethought.store.database import Connection
from forethought.studies.catalogue import Study
from forethought.studies.design import Design, from_toml, from_values
from forethought.studies.fields import validate

MOVES = Wanted(MOVE_COLUMNS, ("phase", "condition", "excluded", "outcome", "class"))
# An import keeps more than a fit reads, and so has more to object to.
MOVES_IN_FULL = Wanted(MOVE_COLUMNS, (*MOVES.optional, "session", "time_ms", "pickup_ms", "input"))
_OF_TRIALS = (
    "session phase start goal distance points interrupted controls move_limit deadline_ms "
    "minimum_shown onset_ms duration_ms"
)
_OF_PARTICIPANTS = "condition is_bot excluded key_mapping bot_model bot_parameters"
RECORDS = {
    "trials": Wanted(("participant", "trial", "outcome"), _OF_TRIALS.split()),
    "participants": Wanted(("participant",), _OF_PARTICIPANTS.split()),
}
# Analyses also read the class. An import does not store it, since classes come from a roster.
_READ = RECORDS | {"participants": Wanted(("participant",), [*_OF_PARTICIPANTS.split(), "class"])}


def from_frame(frame: pd.DataFrame, settings: Mapping[str, Any]) -> Dataset:
    moves = _typed(take_table(frame, MOVES), MOVES)
    task = task_of(moves)
    return Dataset.from_moves(moves, task, validate(task.settings, settings))


def from_path(path: Path, study: Design | None = None, wanted: Wanted = MOVES) -> Dataset:
    """Moves are checked against the settings of their export, or `study`, or the task's preset."""
    if path.suffix.lower() == ".zip" and path.is_file():
        with _unzipped(path) as unzipped:
            return from_path(unzipped, study, wanted)
    path = _table_in(path, "moves") if (is_folder := path.is_dir()) else path
    folder = path.resolve().parent.parent
    if path.stem.endswith("_table-moves_data") and (folder / SETTINGS_FILE).exists():
        study = from_toml((folder / SETTINGS_FILE).read_bytes())
    with naming(path):
        sheets = sheet_names(path)
        if is_book := {workbook.SETTINGS, workbook.CODEBOOK, "moves", *RECORDS} <= set(sheets):
            study = _design_in(path)
        moves = _typed(read_table(path, wanted, _of("moves", sheets) if is_book else ()), wanted)
        task = task_of(moves)
        settings: Settings = study.play if study and study.task is task else task.settings()
        data = Dataset.from_moves(moves, task, settings)
    if not (is_folder or is_book):
        return data
    paths = {table: path if is_book else _table_in(folder, table) for table in RECORDS}
    return data.with_records(*(_read_records(paths[t], t, _of(t, sheets)) for t in RECORDS))


def from_study(connection: Connection, study: Study, *, bots: bool) -> Dataset:
    ids = store.participant_ids(connection, study.id, bots=bots)

    def table(name: str, columns: list[str]) -> pd.DataFrame:
        chunks = store.chunks(connection, name, columns, ids)
        frames = [pd.DataFrame(map(tuple, rows), columns=columns) for rows in chunks]
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    moves = table("moves", MOVE_COLUMNS)
    if moves.empty:
        advice = "" if bots else " Add --bots to include its bots."
        raise InputError(f"Nobody has made a move in {study.name}.{advice}")
    trials, people = (table(name, w.names) for name, w in _READ.items())
    people["class"] = people["class"].astype("Int64").astype(str)
    return Dataset.from_moves(moves, study.task, study.play).with_records(trials, people)


@contextmanager
def _unzipped(download: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        try:
            with ZipFile(download) as archive:
                if SETTINGS_FILE not in archive.namelist():
                    raise BadZipFile
                LARGE.require_unpacked(sum(entry.file_size for entry in archive.infolist()))
                archive.extractall(folder)
        except (BadZipFile, zlib.error, EOFError, RuntimeError):
            raise InputError(
                f"{download.name} is no whole download from the dashboard. Unzip it, "
                "and name the table or folder inside."
            ) from None
        yield Path(folder)


def _table_in(folder: Path, table: str) -> Path:
    patterns = (f"*_table-{table}_data.csv", f"*_table-{table}_data.parquet", "study-*_data.xlsx")
    found = next(filter(None, (list(folder.glob(f"data/{name}")) for name in patterns)), [])
    if len(found) != 1:
        raise InputError(f"{folder} is no exported folder: it needs one table of {table} in data/.")
    return found[0]


def _of(table: str, sheets: list[str]) -> list[str]:
    return [name for name in sheets if name.partition(" ")[0] == table]


def _design_in(book: Path) -> Design:
    rows = read_table(book, Wanted(workbook.SETTINGS_HEADER), [workbook.SETTINGS])
    top, play = (
        rows[rows.section == name].set_index("setting").value for name in ("study", "play")
    )
    try:
        heading, settings = ({str(n): json.loads(v) for n, v in s.items()} for s in (top, play))
    except json.JSONDecodeError:
        raise InputError("Its sheet of settings was changed. Export the study again.") from None
    return from_values(heading | {"play": settings})


def _read_records(path: Path, table: str, sheets: list[str]) -> pd.DataFrame:
    wanted = _READ[table]
    with naming(path):
        rows = _typed(read_table(path, wanted, sheets), wanted)
        key = [name for name in ("participant", "trial") if name in rows]
        refuse(rows, rows.duplicated(key), lambda _: f"this {key[-1]} is there twice")
    return rows


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None


def _typed(text: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """Each column as the kind that it is declared to be."""

    def label(name: str) -> "pd.Series[Any]":
        is_empty = text[name] == ""
        refuse(text, is_empty & (name in wanted.required), lambda _: f"the {name} is missing")
        return text[name].mask(is_empty)

    convert: dict[str, Callable[[str], Any]] = {
        "integer": lambda name: values.whole_numbers(text, name, required=name in wanted.required),
        "number": lambda name: values.numbers(text, name),
        "boolean": lambda name: values.flags(text, name),
        "text": label,
    }
    # Forethought numbers its classes, but other tables have such names as 2B.
    kinds = {name: "text" if name == "class" else COLUMNS[name].kind for name in text.columns}
    return pd.DataFrame({name: convert[kind](name) for name, kind in kinds.items()})
