"""Copying a participant is far quicker than playing another."""

from sqlalchemy import Connection, insert, literal, select

from forethought.store.tables import Record, events, moves, participants, sessions, trials


def copy_participant(connection: Connection, original: Record, pseudonym: str, key: str) -> None:
    values = original._asdict() | {"pseudonym": pseudonym, "key": key}
    del values["id"]
    copy = connection.scalar(insert(participants).values(values).returning(participants.c.id))
    for table in (sessions, trials, moves, events):
        rows = select(literal(copy), *table.c[1:]).where(table.c.participant_id == original.id)
        connection.execute(insert(table).from_select(list(table.c), rows))
