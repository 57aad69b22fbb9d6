"""The move table, which every task reduces to, and the checks that every such table must pass."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from forethought.models.errors import InputError
from forethought.models.model import History

MOVE_COLUMNS = ["participant", "trial", "move", "goal", "state_before", "action", "state_after"]
STATE_COLUMNS = ["goal", "state_before", "state_after"]


class MoveFormat(ABC):
    """What a task's moves look like. Tables reach it sorted, and indexed by the file's rows."""

    @abstractmethod
    def is_state(self, text: str) -> bool:
        """Whether this is spelt like one of the task's states, in any letter case."""

    @abstractmethod
    def spell_state(self, text: str) -> str: ...

    @abstractmethod
    def spell_action(self, text: str) -> str: ...

    @abstractmethod
    def check(self, moves: pd.DataFrame, settings: Any) -> None:
        """Refuse a move that the board does not allow."""

    @abstractmethod
    def complete(self, trials: pd.DataFrame, settings: Any) -> pd.DataFrame:
        """Add `distance`, `outcome`, `points` and `controls` to trials made from bare moves."""

    @abstractmethod
    def history(self, moves: pd.DataFrame, settings: Any) -> History:
        """One participant's moves, which also have the columns `counts` and `is_finished`."""


def refuse(table: pd.DataFrame, is_wrong: Any, reason: Callable[[Any], str]) -> None:
    """Raise for the first wrong row of a table, if there is one."""
    if (wrong := table[np.asarray(is_wrong, dtype=bool)]).empty:
        return
    row = wrong.sort_index().iloc[0]
    others = f" Other rows like it: {len(wrong) - 1:,}." if len(wrong) > 1 else ""
    raise InputError(f"Row {row.name}: {reason(row)}.{others}")


def each_distinct(columns: pd.DataFrame, function: Callable[..., Any]) -> "pd.Series[Any]":
    """`function` of each row, called only once for equal rows."""
    group = columns.groupby(list(columns), sort=False, observed=True).ngroup().to_numpy()
    firsts = columns.iloc[np.unique(group, return_index=True)[1]]
    results = pd.Series([function(*row) for row in firsts.itertuples(index=False)])
    return results.take(group).set_axis(columns.index)


def check_chains(moves: pd.DataFrame) -> None:
    """Each trial's moves must count from 1, share a goal, and each begin where the last ended."""
    before = moves[["participant", "trial", "move", "goal", "state_after"]].shift()
    goes_on = (moves.participant == before.participant) & (moves.trial == before.trial)
    rows = moves.assign(
        due=np.where(goes_on, before.move + 1, 1), last_goal=before.goal, last=before.state_after
    )

    def trial(row: Any) -> str:
        return f"trial {row.trial} of participant {row.participant}"

    refuse(rows, rows.move < rows.due, lambda r: f"move {r.move} of {trial(r)} is there twice")
    refuse(rows, rows.move > rows.due, lambda r: f"move {r.due:.0f} of {trial(r)} is missing")
    refuse(
        rows,
        goes_on & (rows.goal != rows.last_goal),
        lambda r: f"the goal of {trial(r)} changes from {r.last_goal} to {r.goal}",
    )
    refuse(
        rows,
        goes_on & (rows.state_before != rows["last"]),
        lambda r: (
            f"the chain is broken: move {r.move} of {trial(r)} starts at {r.state_before}, "
            f"but the move before it ended at {r['last']}"
        ),
    )
    refuse(
        rows,
        rows.state_before == rows.goal,
        lambda r: f"move {r.move} of {trial(r)} starts at the goal, where a trial is over",
    )
