"""The status rows of the worker's jobs."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select, update

from forethought.store.job_tables import jobs
from forethought.store.tables import Record, now
from forethought.tokens import new_token

KEPT_FOR = timedelta(hours=24)
c = jobs.c
_IS_PENDING = c.status.in_(["queued", "running"])


def add(connection: Connection, who: str, **choices: object) -> str:
    """A request joins a pending one with the same choices, and replaces one that has ended."""
    alike = [c[name] == value for name, value in choices.items()]
    if pending := connection.scalar(select(c.id).where(*alike, _IS_PENDING)):
        return str(pending)
    connection.execute(delete(jobs).where(*alike))
    query = insert(jobs).values(
        id=new_token(), who=who, status="queued", requested_at=now(), touched_at=now(), **choices
    )
    return str(connection.scalar(query.returning(c.id)))


def of_study(
    connection: Connection, study_id: int, kinds: Collection[str], *, identified_too: bool
) -> list[Record]:
    """The newest first, without those that have expired."""
    query = select(jobs).where(
        c.study_id == study_id, c.kind.in_(kinds), _IS_PENDING | (c.touched_at > now() - KEPT_FOR)
    )
    if not identified_too:
        query = query.where(~c.identified)
    return list(connection.execute(query.order_by(c.requested_at.desc())))


def claim(connection: Connection, job_id: str) -> Record | None:
    """Of all who were told of a job, only one gets it."""
    query = update(jobs).where(c.id == job_id, c.status == "queued")
    query = query.values(status="running", attempt=new_token(), touched_at=now())
    return connection.execute(query.returning(jobs)).first()


def touch(connection: Connection, attempt: str, **changes: object) -> None:
    """Changes nothing once the job has been taken from this attempt."""
    query = update(jobs).where(c.attempt == attempt, c.status == "running")
    connection.execute(query.values(touched_at=now(), **changes))


def stale(connection: Connection, silence: timedelta) -> list[str]:
    return list(connection.scalars(select(c.id).where(_IS_PENDING, c.touched_at < now() - silence)))


def requeue(connection: Connection, job_id: str) -> None:
    query = update(jobs).where(c.id == job_id, _IS_PENDING)
    connection.execute(query.values(status="queued", attempt=None, touched_at=now()))


def revoke(connection: Connection, study_id: int) -> None:
    """Drop a study's finished jobs, and have the pending ones start again."""
    connection.execute(delete(jobs).where(c.study_id == study_id, ~_IS_PENDING))
    query = update(jobs).where(c.study_id == study_id)
    connection.execute(query.values(status="queued", attempt=None))


def drop_expired(connection: Connection) -> None:
    connection.execute(delete(jobs).where(~_IS_PENDING, c.touched_at <= now() - KEPT_FOR))


def attempts_with_files(connection: Connection) -> set[str]:
    return set(connection.scalars(select(c.attempt).where(c.status.in_(["running", "done"]))))
