"""Simulated participants, straight to a move table: no server, no database and no sessions."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

import pandas as pd

from forethought.models.contract import Game, Settings, Task
from forethought.models.draws import SEED_LIMIT, draw
from forethought.models.model import Model, Values
from forethought.models.moves import MOVE_COLUMNS
from forethought.models.playing import play_trial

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
        steps, verdict = play_trial(player, trial, family.move_time_ms, rng)
        befores = [trial.start, *(to for _, to, _ in steps)]
        for move, (before, step) in enumerate(zip(befores, steps, strict=False), 1):
            yield number, move, trial.goal, before, *step, trial.phase, game.condition
        stage = game.advance(stage, verdict.outcome)
