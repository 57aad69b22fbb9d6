"""The queries on the path of a move. They are built once: building costs more than running."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Executable, Table, bindparam, insert, select, update
from sqlalchemy.dialects import postgresql, sqlite

from forethought.store.tables import (
    Record,
    events,
    moves,
    participants,
    sessions,
    streams,
    studies,
    trials,
)

Values = Mapping[str, Any]

_PLAYER = select(
    participants.c.id,
    participants.c.pseudonym,
    participants.c.condition,
    participants.c.seed,
    participants.c.position,
    participants.c.stream_id.label("current_stream_id"),
    studies.c.task,
    studies.c.settings,
).join_from(participants, studies)
_BY_KEY = _PLAYER.where(
    participants.c.key == bindparam("key"), studies.c.lookup_name == bindparam("study")
).with_for_update(of=participants, key_share=True)
_BY_STREAM = (
    _PLAYER.add_columns(streams.c.id.label("stream_id"), streams.c.replayed)
    .join(streams, streams.c.participant_id == participants.c.id)
    .where(streams.c.token_digest == bindparam("digest"))
    .with_for_update(of=[participants, streams], key_share=True)
)


def _upserts(table: Table, *changing: str) -> dict[str, Executable]:
    """By dialect: an insert that changes only these columns of a row that is already there."""
    queries: dict[str, Executable] = {}
    for name, query in (("sqlite", sqlite.insert(table)), ("postgresql", postgresql.insert(table))):
        changes = {column: query.excluded[column] for column in changing}
        queries[name] = (
            query.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)
            if changes
            else query.on_conflict_do_nothing()
        )
    return queries


_ADD_EVENTS = _upserts(events)
_PUT_TRIALS = _upserts(trials, "n_moves", "outcome", "points", "interrupted", "duration_ms")
_PUT_SESSIONS = _upserts(sessions, "ended_at", "duration_ms", "end_reason")
_ADD_MOVES = insert(moves)
_UPDATE_PARTICIPANT = update(participants).where(participants.c.id == bindparam("row"))
_UPDATE_STREAM = update(streams).where(streams.c.id == bindparam("row"))


def lock_by_key(connection: Connection, study: str, key: str) -> Record | None:
    return connection.execute(_BY_KEY, {"key": key, "study": study.lower()}).first()


def lock_by_stream(connection: Connection, token_digest: str) -> Record | None:
    return connection.execute(_BY_STREAM, {"digest": token_digest}).first()


def add_stream(connection: Connection, participant_id: int, token_digest: str) -> int:
    query = insert(streams).returning(streams.c.id)
    values = {"participant_id": participant_id, "token_digest": token_digest, "replayed": 0}
    return int(connection.execute(query, values).scalar_one())


def mark_replayed(connection: Connection, stream_id: int, number: int) -> None:
    connection.execute(_UPDATE_STREAM, {"row": stream_id, "replayed": number})


def update_participant(connection: Connection, participant_id: int, columns: Values) -> None:
    connection.execute(_UPDATE_PARTICIPANT, {"row": participant_id, **columns})


def add_records(
    connection: Connection,
    shared: Values,
    *,
    moves: Iterable[Values] = (),
    events: Iterable[Values] = (),
    trials: Iterable[Values] = (),
    sessions: Iterable[Values] = (),
) -> None:
    """Write rows, each with those of the `shared` columns that its table has."""
    dialect = connection.dialect.name
    for query, rows in (
        (_PUT_SESSIONS[dialect], sessions),
        (_PUT_TRIALS[dialect], trials),
        (_ADD_MOVES, moves),
        (_ADD_EVENTS[dialect], events),
    ):
        if whole_rows := [{**shared, **row} for row in rows]:
            connection.execute(query, whole_rows)
