from collections import Counter

from forethought.models.dcm import board
from forethought.models.dcm.game import DcmGame
from forethought.models.dcm.settings import DcmSettings
from forethought.models.graph import distances_from

from support.reference import DCM


def play(outcomes, **settings):
    game = DcmGame(DcmSettings(**settings), "standard", 5)
    stage, trials = game.first_stage, []
    for number, outcome in enumerate(outcomes, 1):
        trials.append(game.deal(number, stage))
        stage = game.advance(stage, outcome)
    return trials


def test_state_graph_equals_the_reference():
    assert DCM["states"] == {
        state: {
            "distance": board.DISTANCE[state],
            "away": board.AWAY[state],
            "next": sorted(move.to for move in board.MOVES[state]),
        }
        for state in board.STATES
    }


def test_a_perfect_player_climbs_twice_and_enters_phase_4_at_trial_55():
    trials = play(["optimal"] * 60)
    staircase = [distance for distance in range(2, 8) for _ in range(3)]

    assert [t.phase for t in trials] == [1] * 18 + [2] * 18 + [3] * 18 + [4] * 6
    assert [t.distance for t in trials[:36]] == staircase * 2
    assert [t.move_limit for t in trials] == [49] * 18 + [t.distance for t in trials[18:]]
    assert [t.minimum_shown for t in trials] == [True] * 54 + [False] * 6


def test_a_loss_resets_the_streak_and_never_demotes():
    trials = play(["suboptimal"] * 5 + ["failed"] * 3 + ["optimal"] * 4)
    assert [t.distance for t in trials] == [2] * 3 + [3] * 8 + [4]


def test_a_trial_is_lost_at_its_last_allowed_move_and_not_before():
    (trial,) = play(["failed"], first_phase=2)
    assert trial.verdict("CG_B", 1) is None
    assert trial.verdict("CG_B", 2) == ("failed", None)
    assert trial.verdict(trial.goal, 2) == ("optimal", None)


def test_late_phases_draw_distances_and_then_states_uniformly():
    starts = Counter(t.start for t in play(["failed"] * 24_000, first_phase=4))
    assert len(starts) == 20
    for state, count in starts.items():
        expected = 4000 / len(board.AT_DISTANCE[board.DISTANCE[state]])
        assert abs(count - expected) < 4 * expected**0.5


def test_shuffled_houses_only_relabel_the_puzzle():
    plain, shuffled = (play(["optimal"] * 60, shuffle_houses=on) for on in (False, True))
    assert len({trial.goal for trial in shuffled}) == 6
    assert [board.relabel(t.start, t.goal) for t in shuffled] == [t.start for t in plain]
    for trial in shuffled:
        distance = distances_from(trial.goal, lambda s: (move.to for move in board.MOVES[s]))
        assert distance[trial.start] == trial.distance
