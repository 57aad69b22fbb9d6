from dataclasses import replace
from random import Random

import pytest

from forethought.models.contract import Trial
from forethought.models.dcm import board
from forethought.models.dcm.planners import FAMILY

from support.reference import DCM


def share_optimal(player, start, goal=board.GOAL, repeats=1500):
    trial = Trial(1, 4, start, goal, board.DISTANCE[board.relabel(start, goal)], "drag")
    wins = 0
    for _ in range(repeats):
        state = start
        for n_moves in range(trial.distance):
            state = player.move(trial, state, n_moves).to
        wins += state == goal
    return wins / repeats


@pytest.mark.parametrize("case", DCM["planner"])
def test_sampled_play_matches_the_exact_chances_of_the_reference(case):
    planner = replace(FAMILY.find(f"h{case['horizon']}"), rollouts=case["rollouts"])
    player = planner.player(None, case["parameters"], Random(1))
    for start in ("_BCG", "BCG_", "C_BG"):
        assert share_optimal(player, start) == pytest.approx(case["p_optimal"][start], abs=0.04)


def test_a_bot_plays_shuffled_houses_as_it_plays_the_usual_ones():
    values = DCM["planner"][1]["parameters"]
    usual, shuffled = (FAMILY.default.player(None, values, Random(3)) for _ in range(2))
    start = board.relabel("BCG_", board.GOAL, "_CGB")
    assert share_optimal(shuffled, start, "_CGB", 200) == share_optimal(usual, "BCG_", repeats=200)
