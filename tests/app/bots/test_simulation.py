import json
import time
from collections import Counter
from contextlib import closing
from statistics import median

import pytest

from forethought.bots.links import DirectLink
from forethought.bots.simulation import Cohort, Simulation
from forethought.models.registry import TASKS

from support.lab import pick, read_csv

PLAY = "trial move goal state_before action state_after time_ms condition"


@pytest.mark.parametrize("task", TASKS)
def test_the_same_seed_gives_the_same_play_directly_and_over_http(lab, tmp_path, task):
    server, played = lab.serve(), {}
    for name, options in {
        "direct": ["--seed", 4],
        "http": ["--seed", 4, "--url", server.url],
        "other": ["--seed", 5],
    }.items():
        lab.add_study(task, name)
        log = tmp_path / f"{name}.csv"
        lab.run("simulate", name, "--participants", 4, "--trials", 25, "--log", log, *options)
        tables = lab.tables(name)
        played[name] = pick(tables["moves"], PLAY)
        logged, stored = (pick(t, f"participant {PLAY}") for t in (read_csv(log), tables["moves"]))
        assert sorted(logged) == sorted(stored)
        assert len(tables["trials"]) == 100
    assert played["direct"] == played["http"] != played["other"]


def test_default_children_play_nine_sessions_and_dip_at_distance_5(sqlite_lab):
    sqlite_lab.add_study("dcm")
    sqlite_lab.run("simulate", "study", "--participants", 12, "--seed", 1)
    tables = sqlite_lab.tables()

    assert Counter(pick(tables["sessions"], "end_reason")) == {("time_up",): 108}
    assert {row["status"] for row in tables["participants"]} == {"finished"}
    for distance, expected in zip(
        "234567", (0.999, 0.990, 0.905, 0.826, 0.882, 0.976), strict=True
    ):
        wins = [t["outcome"] == "optimal" for t in tables["trials"] if t["distance"] == distance]
        assert sum(wins) / len(wins) == pytest.approx(expected, abs=0.05)


def test_default_adults_are_mostly_suboptimal_and_level_off_near_74_points(sqlite_lab):
    sqlite_lab.add_study("knight", conditions=["full"])
    sqlite_lab.run("simulate", "study", "--participants", 8, "--seed", 1)
    tables = sqlite_lab.tables()
    trials = tables["trials"]

    assert Counter(pick(tables["sessions"], "end_reason")) == {("completed",): 8}
    assert sum(t["outcome"] != "optimal" for t in trials) / 4000 == pytest.approx(0.8, abs=0.06)
    assert 65 <= median(int(t["points"]) for t in trials if int(t["trial"]) > 200) <= 85
    assert max(float(move["time_ms"]) for move in tables["moves"]) <= 10_000


def test_a_set_parameter_is_fixed_and_the_others_are_drawn(sqlite_lab):
    sqlite_lab.add_study("dcm")
    options = ["--participants", 3, "--trials", 2, "--model", "h3-markov", "--set", "beta=9.5"]
    sqlite_lab.run("simulate", "study", *options)
    bots = sqlite_lab.tables()["participants"]
    values = [json.loads(bot["bot_parameters"]) for bot in bots]

    assert {(bot["bot_model"], bot["is_bot"]) for bot in bots} == {("h3-markov", "TRUE")}
    assert [(list(v), v["beta"]) for v in values] == [(["beta", "gamma", "eta"], 9.5)] * 3
    assert len({v["gamma"] for v in values}) == 3


def test_bots_at_a_human_pace_wait_for_their_moves_to_be_due(sqlite_lab):
    sqlite_lab.add_study("knight", conditions=["mapping"], feedback_seconds=0, gap_seconds=0)
    options = ["--participants", 2, "--trials", 2, "--model", "optimal", "--pace", "human"]
    began = time.monotonic()
    sqlite_lab.run("simulate", "study", *options)
    elapsed_ms, trials = (time.monotonic() - began) * 1000, sqlite_lab.tables()["trials"]
    assert elapsed_ms >= max(float(t["onset_ms"]) + float(t["duration_ms"]) for t in trials)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "h4"], "no model called 'h4'"),
        (["--set", "beta=21"], "beta must be a number from 0.001 to 20, not 21."),
        (["--set", "beta=nan"], "beta must be a number"),
        (["--set", "omega=1"], "h2 has no parameter 'omega'"),
        (["--set", "beta"], "--set takes NAME=NUMBER"),
        (["--model", "h2-saturating", "--set", "reach=2.5"], "reach must be a whole number"),
        (["--url", "localhost"], "must begin with http://"),
        (["--trials", 0], "Invalid value for '--trials'"),
    ],
)
def test_a_mistake_gets_one_line_and_adds_no_bot(sqlite_lab, options, message):
    sqlite_lab.add_study("dcm")
    printed = sqlite_lab.run("simulate", "study", "--participants", 1, *options, fails=True)
    assert message in printed
    assert len(printed.splitlines()) == 1
    assert sqlite_lab.tables()["participants"] == []


def test_stopping_early_leaves_no_crowd_of_bots_that_never_played(sqlite_lab):
    sqlite_lab.add_study("dcm")
    link = DirectLink(sqlite_lab.database, "study")
    with closing(Simulation(link, Cohort(50, seed=1, last_trial=5)).run()) as playing:
        next(playing)
    assert pick(sqlite_lab.tables()["participants"], "n_trials") == [("5",)]


def test_only_the_bot_key_lets_bots_in(sqlite_lab):
    sqlite_lab.add_study("dcm")
    server = sqlite_lab.serve()
    sqlite_lab.environment["FORETHOUGHT_BOT_KEY"] = "wrong\n"
    printed = sqlite_lab.run(
        "simulate", "study", "--participants", 1, "--url", server.url, fails=True
    )
    assert "Wrong bot key" in printed
