"""Queries about participants, apart from what they play."""

from sqlalchemy import Connection, func, insert, select

from forethought.store.tables import Record, now, participants

c = participants.c


def add(connection: Connection, **columns: object) -> Record:
    query = insert(participants).values(started_at=now(), last_seen_at=now(), **columns)
    return connection.execute(query.returning(participants)).one()


def with_key(connection: Connection, key: str) -> Record | None:
    return connection.execute(select(participants).where(c.key == key)).first()


def count_by_condition(connection: Connection, study_id: int, source: str) -> dict[str, int]:
    query = (
        select(c.condition, func.count())
        .where(c.study_id == study_id, c.source == source)
        .group_by(c.condition)
    )
    return dict(connection.execute(query).all())


def totals(connection: Connection, study_id: int) -> Record:
    """How many people started and finished, their moves, and how many bots there are."""
    is_person = ~c.is_bot
    query = select(
        func.count().filter(is_person).label("people"),
        func.count().filter(is_person, c.status == "finished").label("finished"),
        func.coalesce(func.sum(c.n_moves).filter(is_person), 0).label("moves"),
        func.count().filter(c.is_bot).label("bots"),
    )
    return connection.execute(query.where(c.study_id == study_id)).one()


def page(connection: Connection, study_id: int, offset: int, limit: int) -> list[Record]:
    """People before bots, and the newest first."""
    query = select(participants).where(c.study_id == study_id).order_by(c.is_bot, c.id.desc())
    return list(connection.execute(query.offset(offset).limit(limit)))


def pseudonyms(connection: Connection, study_id: int) -> set[str]:
    return set(connection.scalars(select(c.pseudonym).where(c.study_id == study_id)))
