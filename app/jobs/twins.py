"""Fits a participant, and lets their twin and the other comparison bots play their trials."""

import json
import logging
from importlib.metadata import version
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from forethought.jobs.running import Attempt
from forethought.models import fitting, twins
from forethought.models.contract import Game, Trial
from forethought.models.dataset import Dataset
from forethought.models.errors import InputError
from forethought.models.model import draw_values
from forethought.models.moves import MOVE_COLUMNS
from forethought.play.comparison import game_of
from forethought.store import dataset, participants, progress
from forethought.store import twins as store
from forethought.store.tables import Record
from forethought.studies.catalogue import Study

# The worker comes back for the rest, so that a download never waits for a whole study.
_PARTICIPANTS_IN_A_JOB = 3
_COLUMNS = [*MOVE_COLUMNS, "outcome", "time_ms"]


def prepare(attempt: Attempt) -> dict[str, object]:
    with attempt.database.read() as connection:
        due = store.due(connection, attempt.study.id, _PARTICIPANTS_IN_A_JOB)
    for participant_id in [attempt.job.participant_id] if attempt.job.participant_id else due:
        with attempt.database.read() as connection:
            if (person := participants.get(connection, participant_id)) is None:
                continue
            trials = progress.trials_of(connection, person.id, 0, 10**9)
            chunks = dataset.chunks(connection, "moves", _COLUMNS, [person.id])
            moves = pd.DataFrame([tuple(r) for rows in chunks for r in rows], columns=_COLUMNS)
        twin = {"n_moves": person.n_moves, "version": version("forethought")}
        fitted: list[Any] = []
        try:
            fitted, result = _make(attempt.study, person, trials, moves)
            twin["result"] = json.dumps(result)
        except InputError as error:
            twin["problem"] = str(error)
        except Exception:  # stored, so that the worker does not try the same for ever
            logging.getLogger(__name__).exception("A fit failed.")
            twin["problem"] = "The fit failed. The server's log says why."
        with attempt.database.write() as connection:
            store.put(connection, person.id, twin, fitted)
    return {}


def _make(
    study: Study, person: Record, rows: list[Record], moves: pd.DataFrame
) -> tuple[list[Any], dict[str, Any]]:
    if moves.empty:
        raise InputError("There are no moves to fit yet.")
    family, data = study.task.family(), Dataset.from_moves(moves, study.task, study.play)
    fits = fitting.fit(data, fitting.choose(family, (), None), jobs=1)
    if fits.note.notna().any():
        raise InputError(fits.note.dropna().iloc[0])
    values = {
        fit["model"]: {name: fit[name] for name in family.find(fit["model"]).names}
        for fit in fits.to_dict("records")
    }
    best = family.find(fitting.winners(fits).iloc[0])

    game = game_of(study, person)
    met = [row for row in rows if row.goal]
    trials = [_as_met(game, row) for row in met]
    times = moves.time_ms.astype(float)
    intervals = times.groupby(moves.trial).diff().fillna(times)
    own = [max(1.0, interval) for interval in intervals.dropna()]
    bots = {"twin": (best, values[best.name])}
    for name in {"optimal", "random", study.play.compare_with} - {"", "twin"}:
        model = family.find(name)
        bots[name] = model, draw_values(model.parameters, family.typical, Random(0))

    counted = [progress.counts_in_performance(row) for row in met]
    result: dict[str, Any] = {
        "model": best.name,
        "trials": [trial.number for trial in trials],
        "counted": counted,
        "person": {
            "optimal": [row.outcome == "optimal" for row in met],
            "points": [row.points or 0 for row in met],
        },
        "bots": {},
    }
    for name, (model, own_values) in sorted(bots.items()):
        wait = (lambda rng: rng.choice(own)) if name == "twin" and own else family.move_time_ms
        result["bots"][name] = twins.perform(game, trials, model, own_values, wait)._asdict()
    ((_, history),) = data.histories()
    chances = pd.Series(best.predict(history, values[best.name])["probability"], data.moves.index)
    result["probabilities"] = {
        str(number): [None if np.isnan(p) else float(f"{p:.3g}") for p in own_chances]
        for number, own_chances in chances.groupby(data.moves.trial)
    }
    surprise = -chances.apply(np.log).groupby(data.moves.trial).mean()
    result["surprising"] = surprise.dropna().nlargest(5).index.tolist()
    kept = fits[["model", "method", "n_moves", "loglik", "aic", "bic"]]
    kept = kept.assign(parameters=[json.dumps(values[name]) for name in fits.model])
    return kept.to_dict("records"), result


def _as_met(game: Game[Any], row: Record) -> Trial:
    """An imported trial may not say its limits, but must not let a bot wander for ever."""
    usual = game.deal(1, game.first_stage)
    assert usual
    limit = row.move_limit or (usual.move_limit and max(row.n_moves, row.distance))
    return usual._replace(
        number=row.trial,
        phase=row.phase,
        start=row.start,
        goal=row.goal,
        distance=row.distance,
        controls=row.controls,
        move_limit=limit,
        deadline_ms=row.deadline_ms or usual.deadline_ms,
    )
