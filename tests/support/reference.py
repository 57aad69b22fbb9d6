"""Values from an independent implementation."""

import json
from pathlib import Path

import pandas as pd

from forethought.models.dcm.board import MOVES
from forethought.models.knight.board import JUMPS, landings
from forethought.models.moves import MOVE_COLUMNS

DCM, KNIGHT = (
    json.loads((Path(__file__).parents[1] / "data" / f"{task}-reference.json").read_text())
    for task in ("dcm", "knight")
)


def dcm_moves():
    def land(participant, state, who):
        return dict(MOVES[state])[who]

    return _table(DCM, lambda start: (start, "_GBC"), land)


def knight_moves():
    def land(participant, cell, key):
        return landings(15)[cell][JUMPS.index(tuple(KNIGHT["jumps"][participant][key]))]

    return _table(KNIGHT, lambda target: ("h8", target), land)


def _table(reference, start_and_goal, land):
    rows = []
    for participant, trials in reference["play"].items():
        for trial, given, actions in (entry.split(":") for entry in trials.split()):
            state, goal = start_and_goal(given)
            for move, action in enumerate(actions, 1):
                after = land(participant, state, action)
                rows.append((participant, int(trial), move, goal, state, action, after))
                state = after
    return pd.DataFrame(rows, columns=MOVE_COLUMNS)
