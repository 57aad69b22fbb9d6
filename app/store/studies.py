"""Queries about studies."""

from sqlalchemy import Connection, insert, select, update

from forethought.store.tables import Record, now, studies


def add(connection: Connection, name: str, **columns: object) -> None:
    connection.execute(
        insert(studies).values(name=name, lookup_name=name.lower(), created_at=now(), **columns)
    )


def change(connection: Connection, study_id: int, **columns: object) -> None:
    connection.execute(update(studies).where(studies.c.id == study_id).values(**columns))


def find(connection: Connection, name: str, *, lock: bool = False) -> Record | None:
    query = select(studies).where(studies.c.lookup_name == name.lower())
    return connection.execute(query.with_for_update(key_share=True) if lock else query).first()


def every(connection: Connection) -> list[Record]:
    return list(connection.execute(select(studies).order_by(studies.c.lookup_name)))
