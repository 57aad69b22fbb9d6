"""The process that runs the jobs."""

import logging
import signal
import time
from contextlib import suppress
from datetime import timedelta
from threading import Event

from huey import crontab

from forethought.config import Config
from forethought.jobs import backups, running
from forethought.jobs.queue import Queue, open_queue
from forethought.store import jobs as store
from forethought.store import twins
from forethought.store.database import Database

# A file, because a worker is of use only to the servers that share its folder.
_HEARTBEAT_FILE = "worker-heartbeat"
_SECONDS_BETWEEN_BEATS = 2
_SILENCE = timedelta(seconds=30)


def is_running(config: Config) -> bool:
    try:
        return time.time() - config.path(_HEARTBEAT_FILE).stat().st_mtime < _SILENCE.total_seconds()
    except FileNotFoundError:
        return False


def run(database: Database, config: Config, stop: Event) -> None:
    """Work until `stop` is set or a signal comes. A job that is cut off is later run again."""
    heartbeat = config.path(_HEARTBEAT_FILE)
    with open_queue(database, config) as queue:
        every_minute = queue.huey.periodic_task(crontab(), name="tidy")
        every_minute(lambda: tidy(database, config))
        consumer = queue.huey.create_consumer(max_delay=0.5)
        consumer.start()
        # Huey would finish its job first, which keeps the server from stopping.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            while not stop.is_set():
                try:
                    heartbeat.touch()
                    requeue_stale(database, queue)
                    queue_twins(database, queue)
                except Exception:  # the database or the disk may come back
                    logging.getLogger(__name__).exception("The worker cannot look for jobs.")
                stop.wait(_SECONDS_BETWEEN_BEATS)
        consumer.stop()
        heartbeat.unlink(missing_ok=True)


def requeue_stale(database: Database, queue: Queue) -> None:
    """Huey forgets a job once it is taken, even by a worker that then dies."""
    with database.read() as connection:
        stale = store.stale(connection, _SILENCE)
    for job_id in stale:
        with database.write() as connection:
            store.requeue(connection, job_id)
        queue.run_job(job_id)


def queue_twins(database: Database, queue: Queue) -> None:
    """The worker looks for ended sessions itself, so that a move costs no more for it."""
    with database.read() as connection:
        due = twins.studies_due(connection)
    for study_id in due:
        with database.write() as connection:
            choices = {"study_id": study_id, "kind": "twins", "participant_id": None}
            job_id = store.add(connection, "the worker", **choices)
        queue.run_job(job_id)


def tidy(database: Database, config: Config) -> None:
    running.sweep(database, config)
    # An erasure cannot empty the log while an export or a backup is reading.
    database.empty_log(patience_ms=100)
    backups.keep_up(database, config)
