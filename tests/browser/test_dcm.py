import json

import pytest
from playwright.sync_api import expect

from support.lab import pick
from support.players import MOVE, QUICK, TOMORROW, Child

WON, LOST = ("face-happy", ""), ("face-sad", "")


def begin(lab, url, page, **settings):
    lab.add_study("dcm", **QUICK | settings)
    child = Child(page, url)
    child.read_instructions()
    child.next_trial()
    return child


def test_a_child_plays_from_phase_1_to_phase_4_and_the_export_is_what_they_saw(lab, url, new_page):
    lab.add_study("dcm", **QUICK, phase_1_move_limit=8)
    child = Child(new_page(), url)
    # (outcome, flags, stars) for each trial: a loss in every phase, and a detour in the first.
    ladder = [("optimal", flags, stars) for flags in range(6) for stars in range(3)]
    climb = [*ladder[:4], ("failed", 1, 1), *ladder[3:]]
    phases = {
        1: [("suboptimal", 0, 0), *climb[1:]],
        2: climb,
        3: climb,
        4: [("optimal", 0, 0), ("failed", 0, 0), ("optimal", 0, 0)],
    }
    headings, seen = set(), []
    for phase, trials in phases.items():
        headings.add(child.read_instructions().splitlines()[0])
        for outcome, flags, stars in trials:
            child.next_trial()
            assert (child.lit("flags"), child.lit("stars")) == (flags, stars)
            (start, _), footprints = child.look(), child.lit("footprints")
            if outcome == "failed":
                child.lose(8 if phase == 1 else None)
            else:
                if outcome == "suboptimal":
                    child.step(closer=False)
                child.solve()
            seen.append((str(phase), start, str(footprints), str(child.n_moves), outcome))
    child.next_trial()
    child.wait_until_saved()

    tables = lab.tables()
    assert len(headings) == 4
    assert pick(tables["moves"], MOVE) == child.moves
    assert seen == [
        (phase, start, distance if phase != "4" else "0", n_moves, outcome)
        for phase, start, distance, n_moves, outcome in pick(
            tables["trials"][:-1], "phase start distance n_moves outcome"
        )
    ]
    assert child.feedback() == [LOST if row[-1] == "failed" else WON for row in seen]
    assert all(0 <= float(m["pickup_ms"]) <= float(m["time_ms"]) for m in tables["moves"])
    assert not any(event["set_aside"] for event in tables["events"])


def test_a_drop_that_is_no_move_is_logged_apart(lab, url, new_page):
    child = begin(lab, url, new_page(), min_distance=5, shuffle_houses=True)
    while child.look()[0].index("_") in (0, 2):
        child.step()
    state = child.look()[0]
    empty = state.index("_")
    who, home = state[4 - empty], 4 - empty  # places 1 and 3 share no bridge
    for place in (None, home, 0, empty):
        child.drag(who, place)
        assert child.look()[0] == state
    child.wait_until_saved()

    tables = lab.tables()
    drops = [json.loads(e["detail"]) for e in tables["events"] if e["type"] == "cancelled_drop"]
    assert [drop["reason"] for drop in drops] == ["outside", "same_house", "taken", "no_bridge"]
    assert pick(tables["moves"], MOVE) == child.moves


def test_a_finger_drags_and_a_second_finger_or_a_cancelled_touch_makes_no_move(lab, url, new_page):
    child = begin(lab, url, new_page(has_touch=True, viewport={"width": 360, "height": 640}))
    device = child.page.context.new_cdp_session(child.page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    state, (who, after) = child.look()[0], child.choice()
    other = next(piece for piece in "GBC" if piece != who)
    piece, bystander = (child.middle(f'[data-piece="{name}"]') for name in (who, other))
    house = child.middle(f'[data-place="{state.index("_")}"]')
    for ending, expected in (("touchCancel", state), ("touchEnd", after)):
        touch("touchStart", piece)
        touch("touchStart", piece, bystander)
        touch("touchMove", house, house)
        touch(ending)
        assert child.look()[0] == expected
    child.wait_until_saved()
    assert pick(lab.tables()["moves"], "action state_after") == [(who, after)]


def test_a_pen_drags(lab, url, new_page):
    child = begin(lab, url, new_page())
    device = child.page.context.new_cdp_session(child.page)
    state, (who, after) = child.look()[0], child.choice()
    piece = child.middle(f'[data-piece="{who}"]')
    house = child.middle(f'[data-place="{state.index("_")}"]')
    for kind, (x, y) in (("mousePressed", piece), ("mouseMoved", house), ("mouseReleased", house)):
        pen = {"pointerType": "pen", "button": "left", "clickCount": 1}
        device.send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **pen})
    assert child.look()[0] == after


@pytest.mark.parametrize("leaves_early", [False, True])
def test_sessions_end_between_trials_and_go_on_another_day(lab, url, new_page, leaves_early):
    child = begin(lab, url, new_page(), sessions=2, session_minutes=0.08)
    child.solve()
    child.next_trial()
    if leaves_early:
        child.wait_until_saved()
    else:
        child.page.wait_for_timeout(4800)
        child.solve()
        expect(child.card("rest")).to_be_visible()
        child.page.reload()
        expect(child.card("rest")).to_be_visible()

    child.page.add_init_script(TOMORROW)
    child.page.evaluate(TOMORROW)
    child.read_instructions()
    child.next_trial()
    assert child.lit("stars") == (1 if leaves_early else 2)
    child.page.wait_for_timeout(4800)
    child.solve()
    expect(child.card("finished")).to_be_visible()

    tables = lab.tables()
    second = "unfinished" if leaves_early else "optimal"
    assert pick(tables["trials"], "session outcome") == [
        ("1", "optimal"),
        ("1", second),
        ("2", "optimal"),
    ]
    reasons = [row["end_reason"] for row in tables["sessions"]]
    assert reasons == ["left" if leaves_early else "time_up", "time_up"]
