"""Copies of the whole database. A backup is a SQLite file, whichever database it came from."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, delete, func, insert, select

from forethought.models.errors import InputError
from forethought.store import audit, erasure, schema
from forethought.store.database import Database
from forethought.store.job_tables import jobs
from forethought.store.tables import accounts, metadata, studies

DRAFT_MARK = ".part-"
_CHUNK_ROWS = 5000


@contextmanager
def draft_for(path: Path) -> Iterator[Path]:
    """An empty private file, in a folder beside `path` that also takes SQLite's journals."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=path.name + DRAFT_MARK) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(0o600)
        yield draft


def write(database: Database, path: Path) -> None:
    """From one snapshot, for its owner's eyes only, and whole or not at all."""
    live = Path(str(database.engine.url.database))
    if database.is_sqlite and path.resolve() == live.resolve():
        raise InputError(f"{path} is the database itself. Choose another file.")
    with draft_for(path) as draft:
        if database.is_sqlite:
            _copy_file(live, draft, "The backup failed")
        else:
            with database.read() as source, _opened(draft) as target:
                schema.upgrade(target)
                _copy_rows(source, target)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def restore(
    database: Database, path: Path, scratch: Path, buried: set[str], *, replace: bool
) -> int:
    """Put a backup in place of all that is stored. Returns how many people were erased again."""
    _copy_file(path, scratch, f"{path.name} cannot be read as a backup")
    with _opened(scratch) as source:
        if not source.dialect.has_table(source, studies.name):
            raise InputError(f"{path.name} is no backup of Forethought.")
        if not schema.is_current(source):
            schema.upgrade(source)
        with database.write() as target:
            if not replace and any(target.scalar(select(t.c.id)) for t in (studies, accounts)):
                raise InputError(
                    "The database already holds studies or accounts. Add --replace to lose them."
                )
            # In the copy, so that erased people never reach the database again.
            erasure.add_tombstones(source, buried | erasure.all_tombstones(target))
            n_erased = erasure.erase_again(source)
            source.execute(delete(jobs))
            for study_id in source.scalars(select(studies.c.id)).all():
                audit.record(source, study_id, audit.COMMAND_LINE, "restored a backup")
            for table in reversed(metadata.sorted_tables):
                target.execute(delete(table))
            _copy_rows(source, target)
            if not database.is_sqlite:
                _continue_sequences(target)
    return n_erased


@contextmanager
def _opened(path: Path) -> Iterator[Connection]:
    url = URL.create("sqlite", database=str(path))
    with create_engine(url, poolclass=NullPool, hide_parameters=True).begin() as connection:
        yield connection


def _copy_file(source: Path, target: Path, complaint: str) -> None:
    try:
        address = f"{source.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.execute("VACUUM INTO ?", [str(target.resolve())])
    except sqlite3.Error as error:
        raise InputError(f"{complaint}: {error}.") from None


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in metadata.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=_CHUNK_ROWS))
        for chunk in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in chunk])


def _continue_sequences(connection: Connection) -> None:
    """PostgreSQL does not notice the ids that rows bring with them."""
    for table in metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            connection.execute(select(func.setval(sequence, func.max(column))))
