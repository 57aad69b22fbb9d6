"""Exports for the dashboard. Each attempt has a folder, which lasts as long as a row names it."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from zipfile import ZIP_DEFLATED, ZipFile

from forethought.config import Config
from forethought.exports.dataset import export
from forethought.models.errors import InputError
from forethought.store import downloads, studies
from forethought.store.database import Database, Unavailable
from forethought.store.tables import Record

_SECONDS_BETWEEN_SIGNS_OF_LIFE = 5


def file_of(config: Config, download: Record) -> Path:
    name = "data.xlsx" if download.file_format == "xlsx" else "data.zip"
    return Path(config.path("downloads"), download.attempt, name)


def prepare(database: Database, config: Config, download_id: str) -> None:
    """Safe to call twice, or for a download that is gone."""
    with database.write() as connection:
        download = downloads.claim(connection, download_id)
    if download is None:
        return
    try:
        with _showing_life(database, download.attempt):
            path = file_of(config, download)
            _write(database, download, path)
            result = {"status": "done", "n_bytes": path.stat().st_size}
    except Exception as error:  # whatever it was, the page must not wait for ever
        logging.getLogger(__name__).exception("An export failed.")
        reason = str(error) if isinstance(error, InputError) else getattr(error, "strerror", None)
        result = {"status": "failed", "problem": reason}
    with database.write() as connection:
        downloads.touch(connection, download.attempt, **result)
    sweep(database, config)


def sweep(database: Database, config: Config) -> None:
    """Delete the files of every download that has expired, failed, or been replaced or revoked."""
    # Listed first, so that an attempt which begins meanwhile is not taken for a leftover.
    folders = list(config.path("downloads").glob("*"))
    with database.write() as connection:
        downloads.drop_expired(connection)
        wanted = downloads.attempts_with_files(connection)
    for folder in folders:
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)  # what is in use goes at the next sweep


def _write(database: Database, download: Record, path: Path) -> None:
    with database.read() as connection:
        name = next(row.name for row in studies.every(connection) if row.id == download.study_id)
    folder = path.with_name("export")
    export(
        database,
        name,
        folder,
        bots=download.bots,
        file_format=download.file_format,
        identified=download.identified,
        who=download.who,
    )
    if download.file_format == "xlsx":
        next(folder.glob("data/*.xlsx")).replace(path)
    else:
        with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for file in sorted(folder.rglob("*.*")):
                archive.write(file, file.relative_to(folder))
    shutil.rmtree(folder)


@contextmanager
def _showing_life(database: Database, attempt: str) -> Iterator[None]:
    ended = Event()

    def keep_touching() -> None:
        while not ended.wait(_SECONDS_BETWEEN_SIGNS_OF_LIFE):
            with suppress(Unavailable), database.write() as connection:
                downloads.touch(connection, attempt)

    Thread(target=keep_touching, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
