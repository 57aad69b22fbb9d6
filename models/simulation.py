"""Simulated participants, straight to a move table: no server, no database and no sessions."""

from collections.abc import Iterator, Mapping
from math import inf
from random import Random
from typing import Any

import pandas as pd

from forethought.models.contract import Game, Settings, Task
from forethought.models.draws import SEED_LIMIT, draw
from forethought.models.model import Model, Values
from forethought.models.moves import MOVE_COLUMNS

COLUMNS = [*MOVE_COLUMNS, "time_ms", "phase", "condition"]


def simulate(
    task: Task,
    settings: Settings,
    model: Model,
    cohort: Mapping[str, Values],
    trials: int,
    seed: int,
    conditions: int | None = None,
) -> pd.DataFrame:
    """The named participants take the conditions in turn, or only the first few of them."""
    names, tables = settings.condition_names()[:conditions], []
    for index, (participant, values) in enumerate(cohort.items()):
        own_seed = draw(seed, model.name, index) % SEED_LIMIT
        game = task.game(settings, names[index % len(names)], own_seed)
        moves = [(participant, *move) for move in _play(task, game, model, values, trials)]
        tables.append(pd.DataFrame(moves, columns=COLUMNS))
    return pd.concat(tables, ignore_index=True)


def _play(
    task: Task, game: Game[Any], model: Model, values: Values, trials: int
) -> Iterator[tuple[Any, ...]]:
    rng, family = Random(game.seed), task.family()
    player, stage = model.player(game, values, rng), game.first_stage
    for number in range(1, trials + 1):
        if (trial := game.deal(number, stage)) is None:
            return
        state, n_moves, time_ms, verdict = trial.start, 0, 0.0, None
        while verdict is None:
            time_ms = round(time_ms + family.move_time_ms(rng), 1)
            if time_ms > (trial.deadline_ms or inf):
                verdict = trial.failure()
                break
            action, to = player.move(trial, state, n_moves)
            n_moves += 1
            yield (
                number,
                n_moves,
                trial.goal,
                state,
                action,
                to,
                time_ms,
                trial.phase,
                game.condition,
            )
            state, verdict = to, trial.verdict(to, n_moves)
        stage = game.advance(stage, verdict.outcome)
