"""Streams: each page load opens one, and appends its events to it. Each event is stored once."""

import json
import re
from functools import lru_cache
from hmac import compare_digest
from typing import Any, Literal, NamedTuple

from forethought.models.contract import Game
from forethought.models.errors import InputError
from forethought.models.registry import find_task
from forethought.play.position import Position
from forethought.play.protocol import (
    MAX_STORED_BYTES,
    ROW_BYTES,
    Batch,
    Event,
    MoveMade,
    Note,
    Opening,
    Withdrawal,
)
from forethought.play.replay import IllegalEventError, Replay, Row
from forethought.store import participants
from forethought.store import play as store
from forethought.store.database import Connection, Database
from forethought.studies.catalogue import stored_settings
from forethought.tokens import digest, stream_token

# "resync": the page's state is not the server's. "superseded": another page has taken over.
Standing = Literal["ok", "resync", "superseded"]


class UnknownTokenError(Exception):
    """Its argument is the token."""


class StorageFullError(InputError):
    pass


class Opened(NamedTuple):
    token: str
    participant: str
    replay: Replay


class Receipt(NamedTuple):
    acknowledged: int  # the batch's events up to this number are on disk
    standing: Standing
    replay: Replay


def open_stream(database: Database, study: str, opening: Opening) -> Opened:
    with database.write() as connection:
        player = store.lock_by_key(connection, study, opening.key)
        if player is None:
            raise UnknownTokenError(opening.key)
        replay = _replay(player)
        token = stream_token(player.id, opening.key, opening.nonce)
        if store.lock_by_stream(connection, digest(token)):
            # A request that the network held up must not take the game from its own page.
            return Opened(token, player.pseudonym, replay)
        replay.interrupt()
        due = replay.due(opening.today)
        replay.position.is_hidden, replay.position.may_move = False, due in ("play", "left", "bell")
        stream_id = store.add_stream(connection, player.id, digest(token))
        resumes = replay.position.in_session and due == "play"
        name = "reload" if resumes else "page_load"
        note = Note.model_construct(n=0, at=replay.position.clock_ms, name=name)
        player = player._replace(stream_id=stream_id, current_stream_id=stream_id)
        _save(connection, player, replay, [_event_row(note, replay)])
    return Opened(token, player.pseudonym, replay)


def append(database: Database, batch: Batch) -> Receipt:
    with database.write() as connection:
        player = store.lock_by_stream(connection, digest(batch.stream))
        player = player or _adopt(connection, batch.stream)
        replay = _replay(player)
        player, rows = _judge(batch.events, player, replay)
        if rows or replay.moves:
            _save(connection, player, replay, rows)
    acknowledged = max((event.n for event in batch.events), default=0)
    return Receipt(acknowledged, _standing(player, rows), replay)


def _judge(
    events: list[Event], player: store.Player, replay: Replay
) -> tuple[store.Player, list[Row]]:
    """Replay the new events that count. The rows are for all but the moves that were made."""
    replayed, current = player.replayed, player.current_stream_id
    rows: list[Row] = []
    for event in sorted(events, key=lambda event: event.n):
        if event.n <= replayed:
            continue
        if current == player.stream_id and event.n > replayed + 1:
            # A page sends from its oldest unacknowledged event, so the missing ones are gone.
            current = None
        if current == player.stream_id:
            replayed = event.n
            try:
                replay.apply(event)
            except IllegalEventError as complaint:
                rows.append(_event_row(event, replay, f"illegal: {complaint}"))
            else:
                if not isinstance(event, MoveMade):
                    rows.append(_event_row(event, replay))
        elif isinstance(event, Withdrawal):
            # It counts from any of the participant's pages, and all of them must then reload.
            replay.apply(event.model_copy(update={"at": replay.position.clock_ms}))
            rows.append(_event_row(event, replay))
            current = None
        else:
            rows.append(_event_row(event, replay, "superseded" if current else "past a gap"))
    return player._replace(replayed=replayed, current_stream_id=current), rows


def _standing(player: store.Player, rows: list[Row]) -> Standing:
    if player.current_stream_id != player.stream_id:
        return "superseded" if player.current_stream_id else "resync"
    return "resync" if any(row["set_aside"] for row in rows) else "ok"


def _adopt(connection: Connection, token: str) -> store.Player:
    """A stream that was opened after the backup that is now restored. Its events are set aside."""
    parts = re.fullmatch(r"([0-9]{1,9})\.(.+)\..+", token)
    owner = participants.get(connection, int(parts[1]), lock=True) if parts else None
    if not (parts and owner and compare_digest(token, stream_token(owner.id, owner.key, parts[2]))):
        raise UnknownTokenError(token)
    # A repeat of this request may have held the lock first.
    while (player := store.lock_by_stream(connection, digest(token))) is None:
        store.add_stream(connection, owner.id, digest(token))
    return player


@lru_cache(maxsize=4096)
def _game(task: str, settings_json: str, condition: str, seed: int) -> Game[Any]:
    return find_task(task).game(stored_settings(task, settings_json), condition, seed)


def _replay(player: store.Player) -> Replay:
    game = _game(player.task, player.settings, player.condition, player.seed)
    return Replay(game, Position.from_json(player.position))


def _event_row(event: Event, replay: Replay, set_aside: str | None = None) -> Row:
    if isinstance(event, Note):
        in_play = replay.position.state is not None and not set_aside
        kind, detail, trial = event.name, event.detail, replay.position.trial if in_play else None
    else:
        detail = event.model_dump(mode="json", exclude={"n", "at", "type"}, exclude_none=True)
        kind, trial = event.type, getattr(event, "trial", None)
        detail.pop("trial", None)
    return {
        "number": event.n,
        "type": kind,
        "trial": trial,
        "play_ms": event.at,
        "detail": json.dumps(detail) if detail else None,
        "set_aside": set_aside,
    }


def _save(
    connection: Connection, player: store.Player, replay: Replay, event_rows: list[Row]
) -> None:
    rows = (*replay.moves, *event_rows)
    replay.position.stored_bytes += sum(ROW_BYTES + len(row.get("detail") or "") for row in rows)
    if replay.position.stored_bytes > MAX_STORED_BYTES:
        raise StorageFullError(f"One participant can store at most {MAX_STORED_BYTES:,} bytes.")
    store.save(
        connection,
        player,
        replay.position.columns() | {"stream_id": player.current_stream_id},
        moves=replay.moves,
        events=event_rows,
        trials=replay.trials,
        sessions=replay.sessions.values(),
    )
