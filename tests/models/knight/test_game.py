import pytest

from forethought.models.knight import board
from forethought.models.knight.game import KnightGame
from forethought.models.knight.settings import KnightSettings

from support.reference import KNIGHT


def game(condition="full", seed=5, **settings):
    return KnightGame(KnightSettings(**settings), condition, seed)


def trials(condition):
    return [game(condition).deal(number, ()) for number in range(1, 501)]


def test_distances_equal_the_reference():
    for distance, cells in KNIGHT["cells_at_distance_from_h8"].items():
        assert board.cells_at(15, "h8", int(distance)) == cells


def test_each_run_shows_all_twenty_targets_in_a_new_order():
    goals = [trial.goal for trial in trials("full")]
    runs = [tuple(goals[first : first + 20]) for first in range(0, 500, 20)]
    assert {tuple(sorted(run)) for run in runs} == {tuple(KnightSettings().targets)}
    assert len(set(runs)) == 25
    assert len(set(goals)) == 20
    assert game().deal(501, ()) is None


@pytest.mark.parametrize(
    ("condition", "first_block"),
    [("full", (1, 3, "keys")), ("mapping", (1, 1, "keys")), ("planning", (1, 3, "click"))],
)
def test_conditions_differ_only_in_the_first_block(condition, first_block):
    kinds = [(t.phase, t.distance, t.controls) for t in trials(condition)]
    assert kinds == [first_block] * 200 + [(2, 3, "keys")] * 300


def test_mapping_shows_all_eight_neighbours_in_each_run():
    goals = [trial.goal for trial in trials("mapping")[:200]]
    for first in range(0, 200, 8):
        assert sorted(goals[first : first + 8]) == KNIGHT["cells_at_distance_from_h8"]["1"]


@pytest.mark.parametrize(
    ("n_moves", "verdict"),
    [
        (3, ("optimal", 100)),
        (4, ("suboptimal", 95)),
        (22, ("suboptimal", 5)),
        (40, ("suboptimal", 0)),
    ],
)
def test_each_extra_move_costs_five_points_down_to_none(n_moves, verdict):
    trial = game().deal(1, ())
    assert trial.verdict(trial.goal, n_moves) == verdict
    assert trial.failure() == ("failed", 0)


def test_each_participant_has_their_own_keys_and_a_wall_keeps_the_frog_in_place():
    assert len({game(seed=seed).key_mapping for seed in range(20)}) == 20
    assert sorted(move.to for move in game().moves("keys")["a1"]) == ["a1"] * 6 + ["b3", "c2"]
    assert sorted(game("planning").moves("click")["a1"]) == [("click", "b3"), ("click", "c2")]


def test_another_seed_draws_other_targets_and_listed_ones_are_kept():
    assert KnightSettings(target_seed=2).targets != KnightSettings().targets
    assert KnightSettings(target_count=2, targets=["B5", "n9"]).targets == ["b5", "n9"]
