"""Huey, on the same kind of database as the data, so that there is no broker to run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from huey import PostgresHuey, SqliteHuey

from forethought.config import Config
from forethought.jobs import downloads, running
from forethought.store.database import Database


class Queue(NamedTuple):
    huey: Any
    run_job: Any  # calling it with a job's id queues the job


@contextmanager
def open_queue(database: Database, config: Config) -> Iterator[Queue]:
    if database.is_sqlite:
        # A file of its own, so that polling never waits for the lock that moves need.
        huey = SqliteHuey("forethought", results=False, filename=config.path("queue.sqlite"))
    else:
        huey = PostgresHuey("forethought", results=False, dsn=database.postgresql_address)

    @huey.task()  # type: ignore[untyped-decorator]
    def run_job(job_id: str) -> None:
        running.run(database, config, job_id, _work_for)

    try:
        yield Queue(huey, run_job)
    finally:
        huey.storage.close()


def enqueue(database: Database, config: Config, job_id: str) -> None:
    with open_queue(database, config) as queue:
        queue.run_job(job_id)


def _work_for(kind: str) -> running.Work:
    """The web process queues jobs, but never loads the science stack that they need."""
    if kind == "twins":
        from forethought.jobs import twins

        return twins.prepare
    if kind == "report":
        from forethought.jobs import reports

        return reports.prepare
    return downloads.prepare
