"""The status rows of exports that the worker prepares."""

from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select, update

from forethought.store.job_tables import downloads
from forethought.store.tables import Record, now
from forethought.tokens import new_token

KEPT_FOR = timedelta(hours=24)
c = downloads.c
_IS_PENDING = c.status.in_(["queued", "running"])


def add(connection: Connection, who: str, **choices: object) -> str:
    """A request joins a pending one with the same choices, and replaces one that has ended."""
    alike = [c[name] == value for name, value in choices.items()]
    if pending := connection.scalar(select(c.id).where(*alike, _IS_PENDING)):
        return str(pending)
    connection.execute(delete(downloads).where(*alike))
    query = insert(downloads).values(
        id=new_token(), who=who, status="queued", requested_at=now(), touched_at=now(), **choices
    )
    return str(connection.scalar(query.returning(c.id)))


def of_study(connection: Connection, study_id: int, *, identified_too: bool) -> list[Record]:
    """The newest first, without those that have expired."""
    query = select(downloads).where(
        c.study_id == study_id, _IS_PENDING | (c.touched_at > now() - KEPT_FOR)
    )
    if not identified_too:
        query = query.where(~c.identified)
    return list(connection.execute(query.order_by(c.requested_at.desc())))


def claim(connection: Connection, download_id: str) -> Record | None:
    """Of all who were told of a download, only one gets it."""
    query = update(downloads).where(c.id == download_id, c.status == "queued")
    query = query.values(status="running", attempt=new_token(), touched_at=now())
    return connection.execute(query.returning(downloads)).first()


def touch(connection: Connection, attempt: str, **changes: object) -> None:
    """Changes nothing once the download has been taken from this attempt."""
    query = update(downloads).where(c.attempt == attempt, c.status == "running")
    connection.execute(query.values(touched_at=now(), **changes))


def stale(connection: Connection, silence: timedelta) -> list[str]:
    return list(connection.scalars(select(c.id).where(_IS_PENDING, c.touched_at < now() - silence)))


def requeue(connection: Connection, download_id: str) -> None:
    query = update(downloads).where(c.id == download_id, _IS_PENDING)
    connection.execute(query.values(status="queued", attempt=None, touched_at=now()))


def revoke(connection: Connection, study_id: int) -> None:
    """Drop a study's finished downloads, and have the pending ones start again."""
    connection.execute(delete(downloads).where(c.study_id == study_id, ~_IS_PENDING))
    query = update(downloads).where(c.study_id == study_id)
    connection.execute(query.values(status="queued", attempt=None))


def drop_expired(connection: Connection) -> None:
    connection.execute(delete(downloads).where(~_IS_PENDING, c.touched_at <= now() - KEPT_FOR))


def attempts_with_files(connection: Connection) -> set[str]:
    return set(connection.scalars(select(c.attempt).where(c.status.in_(["running", "done"]))))
