"""Wrong passwords and card codes. They are counted in a table, so that limits hold across hosts."""

from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select

from forethought.store import turns
from forethought.store.tables import failed_attempts, now

WINDOW = timedelta(minutes=15)
c = failed_attempts.c


def recent(connection: Connection, subject: str) -> int:
    query = select(func.count()).where(c.subject == subject, c.failed_at >= now() - WINDOW)
    return connection.execute(query).scalar_one()


def add(connection: Connection, subject: str, most: int) -> bool:
    """False, and nothing is added, if the subject already has `most`."""
    turns.wait_for(connection, turns.FAILED_ATTEMPT)  # attempts sent together must see each other
    if recent(connection, subject) >= most:
        return False
    connection.execute(delete(failed_attempts).where(c.failed_at < now() - WINDOW))
    connection.execute(insert(failed_attempts).values(subject=subject, failed_at=now()))
    return True


def forget(connection: Connection, subject: str) -> None:
    connection.execute(delete(failed_attempts).where(c.subject == subject))
