"""What the children did in their finished trials, relabelled so that the goal reads `_GBC`."""

import pandas as pd

from forethought.models.analysis import NeedsMoreError
from forethought.models.dataset import TRIAL, Dataset
from forethought.models.dcm.board import DISTANCE, MOVES, STATES, relabel
from forethought.models.dcm.settings import DcmSettings
from forethought.models.moves import each_distinct

# Every legal move. It is right if it brings the goal nearer.
EDGES = pd.DataFrame(
    [
        (state, to, DISTANCE[state], DISTANCE[to] < DISTANCE[state])
        for state in sorted(STATES, key=DISTANCE.__getitem__)
        for _, to in MOVES[state]
        if DISTANCE[state]
    ],
    columns=["state", "to", "distance", "right"],
)


def trials_of(data: Dataset) -> pd.DataFrame:
    """A row for each finished trial: its first move, and whether the trial was `optimal`."""
    return moves_of(data, data.moves[data.moves.move == 1])


def moves_of(data: Dataset, moves: pd.DataFrame) -> pd.DataFrame:
    finished = data.trials[data.trials.outcome.isin(["optimal", "suboptimal", "failed"])]
    # A study's records have nullable types, which SciPy and Matplotlib do not take.
    plain = {"participant": str, "trial": int}
    outcomes = finished[TRIAL].astype(plain)
    outcomes["optimal"] = (finished.outcome == "optimal").to_numpy(bool)
    if len(moves):
        table = moves[[*TRIAL, "move"]].astype(plain | {"move": int})
        table["state"] = each_distinct(moves[["state_before", "goal"]], relabel)
        table["to"] = each_distinct(moves[["state_after", "goal"]], relabel)
        if len(table := table.merge(outcomes).merge(EDGES)):
            return table
    raise NeedsMoreError("This needs at least one finished trial.")


def distances_of(data: Dataset, trials: pd.DataFrame) -> list[int]:
    """Those of the settings, and any other that an imported table holds."""
    assert isinstance(data.settings, DcmSettings)
    planned = range(data.settings.min_distance, data.settings.max_distance + 1)
    return sorted({*planned, *trials.distance.unique().tolist()})
