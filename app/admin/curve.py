"""The overview's learning curves: the share of optimal trials, over the trial number."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from forethought.store import progress
from forethought.store.database import Connection
from forethought.store.tables import Record

# Only the newest people of each group are drawn, so the page costs the same in a large study.
PEOPLE_PER_LINE = 30
MOST_LINES = 6
TRIALS_PER_POINT = 10


class Curves(NamedTuple):
    lines: dict[object, list[tuple[float, float]]]  # by group: (trial, share)
    last_trial: int  # of the axis
    people: int = PEOPLE_PER_LINE
    width: int = TRIALS_PER_POINT


def learning_curves(
    connection: Connection, study_id: int, by: str, groups: Sequence[Record], *, bots: bool
) -> Curves:
    lines = {}
    for row in groups[:MOST_LINES]:
        ids = progress.newest(connection, study_id, by, row.group, PEOPLE_PER_LINE, bots=bots)
        if bins := progress.learning_curve(connection, ids, TRIALS_PER_POINT):
            lines[row.group] = [((i + 0.5) * TRIALS_PER_POINT, won / n) for i, n, won in bins]
    last = max((line[-1][0] for line in lines.values()), default=1)
    return Curves(lines, 50 * ceil(last / 50))
