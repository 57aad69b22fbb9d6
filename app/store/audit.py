"""The log of who exported, erased or changed what."""

from sqlalchemy import Connection, insert, select

from forethought.store.tables import Record, audit_log, now

COMMAND_LINE = "the command line"


def record(connection: Connection, study_id: int, who: str, what: str) -> None:
    connection.execute(insert(audit_log).values(study_id=study_id, who=who, what=what, at=now()))


def latest(connection: Connection, study_id: int, offset: int, limit: int) -> list[Record]:
    query = select(audit_log).where(audit_log.c.study_id == study_id)
    return list(
        connection.execute(query.order_by(audit_log.c.id.desc()).offset(offset).limit(limit))
    )
