"""A participant beside their bots: scores, and single trials as a board can replay them."""

import json
from collections.abc import Sequence
from typing import Any

from forethought.models.contract import Game, Translate
from forethought.store import progress, twins
from forethought.store.database import Connection
from forethought.store.tables import Record
from forethought.studies.catalogue import Study

Result = dict[str, Any]  # as `jobs.twins` stores it


def result_of(twin: Record | None) -> Result | None:
    return json.loads(twin.result) if twin and twin.result else None


def total(result: Result, player: dict[str, Any], measure: str) -> int:
    """Over the trials that count in performance figures."""
    values = zip(player[measure], result["counted"], strict=True)
    return round(sum(value for value, counts in values if counts))


def playback(
    game: Game[Any], trial: Record, steps: Sequence[Sequence[Any]], verdict: Sequence[Any]
) -> dict[str, Any]:
    """`steps` are (action, state after, time), and `verdict` is (outcome, points)."""
    states, legal = [trial.start, *(step[1] for step in steps)], game.moves(trial.controls)
    return {
        "trial": {**trial._asdict(), "number": trial.trial, "participant_id": None},
        "states": [(state, legal[state]) for state in states],
        "verdict": {"outcome": verdict[0], "points": verdict[1]},
    }


def bot_play(result: Result, bot: str, number: int) -> tuple[list[Any], list[Any]] | None:
    if number not in result["trials"]:
        return None
    steps, verdict = result["bots"][bot]["sample"][result["trials"].index(number)]
    return steps, verdict


def for_player(
    connection: Connection, study: Study, person: Record, translate: Translate
) -> dict[str, Any]:
    """What a player is shown after a session, once their result is up to date."""
    bot, twin = study.play.compare_with, twins.get(connection, person.id)
    if not bot or person.excluded or person.status not in ("finished", "between_sessions"):
        return {"state": "none"}
    if twin is None or twin.n_moves != person.n_moves:
        return {"state": "waiting" if person.n_moves else "none"}
    if (result := result_of(twin)) is None:
        return {"state": "none"}
    measure, game = "optimal" if person.points is None else "points", study.game_of(person)
    plays = dict(zip(result["trials"], result["bots"][bot]["sample"], strict=True))
    solved = [number for number, (_, verdict) in plays.items() if verdict[0] != "failed"]
    number = (solved or result["trials"])[-1]
    trial, _ = progress.trial_with_moves(connection, person.id, number)
    assert trial
    return {
        "state": "ready",
        "shown": {
            "bot": bot,
            "model": result["model"] if bot == "twin" else bot,
            "measure": measure,
            "own_score": total(result, result["person"], measure),
            "bot_score": total(result, result["bots"][bot], measure),
        },
        "layout": game.layout(translate),
        "play": playback(game, trial, *plays[number]),
    }
