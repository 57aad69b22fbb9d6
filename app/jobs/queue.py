"""Huey, on the same kind of database as the data, so that there is no broker to run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from huey import PostgresHuey, SqliteHuey

from forethought.config import Config
from forethought.jobs import downloads
from forethought.store.database import Database


class Queue(NamedTuple):
    huey: Any
    prepare_download: Any  # calling it with a download's id queues the job


@contextmanager
def open_queue(database: Database, config: Config) -> Iterator[Queue]:
    if database.is_sqlite:
        # A file of its own, so that polling never waits for the lock that moves need.
        huey = SqliteHuey("forethought", results=False, filename=config.path("queue.sqlite"))
    else:
        huey = PostgresHuey("forethought", results=False, dsn=database.postgresql_address)

    @huey.task()  # type: ignore[untyped-decorator]
    def prepare_download(download_id: str) -> None:
        downloads.prepare(database, config, download_id)

    try:
        yield Queue(huey, prepare_download)
    finally:
        huey.storage.close()
