"""The queries on the path of a move. They are built once: building costs more than running."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Table, bindparam, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from forethought.store import prepared
from forethought.store.prepared import Values, sql
from forethought.store.tables import (
    events,
    moves,
    now,
    participants,
    sessions,
    streams,
    studies,
    trials,
)


class Player(NamedTuple):
    id: int
    pseudonym: str
    condition: str
    seed: int
    position: str
    current_stream_id: int | None
    task: str
    settings: str
    stream_id: int = 0
    replayed: int = 0


p = participants.c
_PLAYER = select(
    p.id,
    p.pseudonym,
    p.condition,
    p.seed,
    p.position,
    p.stream_id,
    studies.c.task,
    studies.c.settings,
).join_from(participants, studies)
_BY_KEY = sql(
    _PLAYER.where(
        p.key == bindparam("key"), studies.c.lookup_name == bindparam("study")
    ).with_for_update(of=participants, key_share=True)
)
_BY_STREAM = sql(
    _PLAYER.add_columns(streams.c.id, streams.c.replayed)
    .join(streams, streams.c.participant_id == p.id)
    .where(streams.c.token_digest == bindparam("digest"))
    .with_for_update(of=[participants, streams], key_share=True)
)


def _upsert(table: Table, *changing: str) -> dict[str, str]:
    """An insert that changes only these columns of a row that is already there."""
    by_dialect: dict[str, str] = {}
    for name, query in (("sqlite", sqlite.insert(table)), ("postgresql", postgresql.insert(table))):
        changes = {column: query.excluded[column] for column in changing}
        key = list(table.primary_key)
        upsert = (
            query.on_conflict_do_update(index_elements=key, set_=changes)
            if changes
            else query.on_conflict_do_nothing()
        )
        by_dialect |= sql(upsert, name)
    return by_dialect


_PUT = {
    sessions: _upsert(sessions, "ended_at", "duration_ms", "end_reason"),
    trials: _upsert(trials, "n_moves", "outcome", "points", "interrupted", "duration_ms"),
    moves: sql(insert(moves)),
    events: _upsert(events),
}
_NULLS = {table: dict.fromkeys(table.c.keys()) for table in _PUT}


@cache
def _update(table: Table, *columns: str) -> dict[str, str]:
    changes: Values = {name: bindparam(name) for name in columns}
    return sql(update(table).where(table.c.id == bindparam("row")).values(changes))


def lock_by_key(connection: Connection, study: str, key: str) -> Player | None:
    row = prepared.first(connection, _BY_KEY, {"key": key, "study": study.lower()})
    return Player(*row) if row else None


def lock_by_stream(connection: Connection, token_digest: str) -> Player | None:
    row = prepared.first(connection, _BY_STREAM, {"digest": token_digest})
    return Player(*row) if row else None


def add_stream(connection: Connection, participant_id: int, token_digest: str) -> int:
    query = insert(streams).returning(streams.c.id)
    values = {"participant_id": participant_id, "token_digest": token_digest, "replayed": 0}
    return int(connection.execute(query, values).scalar_one())


def mark_replayed(connection: Connection, stream_id: int, number: int) -> None:
    prepared.run(connection, _update(streams, "replayed"), [{"row": stream_id, "replayed": number}])


def update_participant(connection: Connection, participant_id: int, columns: Values) -> None:
    """They have been seen now."""
    row = {**columns, "last_seen_at": prepared.spelt(now())}
    prepared.run(connection, _update(participants, *row), [row | {"row": participant_id}])


def add_records(connection: Connection, shared: Values, **rows_of: Iterable[Values]) -> None:
    """Write rows, by table, each with those of the `shared` columns that its table has."""
    received = prepared.spelt(now())
    shared = {**shared, "received_at": received, "started_at": received}
    for table, query in _PUT.items():
        common = {**_NULLS[table], **shared}
        rows = [{**common, **row} for row in rows_of.get(table.name, ())]
        for row in rows if table is sessions else ():
            row["ended_at"] = received if row["end_reason"] else None
        prepared.run(connection, query, rows)
