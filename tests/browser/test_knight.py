import pytest
from playwright.sync_api import expect

from support.lab import pick
from support.players import MOVE, notes, seat_adult

FACES = {"optimal": "face-happy", "suboptimal": "face-neutral", "failed": "face-sad"}


@pytest.mark.parametrize("condition", ["full", "mapping", "planning"])
def test_an_adult_crosses_the_change_of_block_and_the_export_is_what_they_saw(
    lab, url, new_page, condition
):
    settings = {"trials": 6, "first_block_trials": 3, "deadline_seconds": 4}
    adult = seat_adult(lab, url, new_page(), condition, **settings)
    assert ("A S D F H J K L" in adult.instructions) == (condition != "planning")
    for block in (1, 2):
        by_click = (condition, block) == ("planning", 1)
        adult.next_trial()
        adult.solve(by_click)
        adult.next_trial()
        adult.step(closer=False, by_click=by_click)
        adult.solve(by_click)
        adult.next_trial()
        if block == 1:
            assert "second part" in adult.read_instructions()
        else:
            adult.step(closer=False)
    expect(adult.card("finished")).to_be_visible()

    tables = lab.tables()
    trials = tables["trials"]
    assert pick(tables["moves"], MOVE) == adult.moves
    assert pick(trials, "phase outcome points") == [
        (block, *verdict)
        for block in "12"
        for verdict in (("optimal", "100"), ("suboptimal", "90"), ("failed", "0"))
    ]
    assert [t["distance"] for t in trials] == ["1" if condition == "mapping" else "3"] * 3 + [
        "3"
    ] * 3
    assert adult.feedback() == [(FACES[t["outcome"]], f"+{t['points']}") for t in trials]
    expect(adult.card("finished")).to_contain_text("380")
    assert pick(tables["participants"], "status points") == [("finished", "380")]


def test_a_wall_hit_is_a_move_and_held_keys_shortcuts_and_clicks_are_none(lab, url, new_page):
    adult = seat_adult(lab, url, new_page(), target_count=1, targets=["b5"], deadline_seconds=60)
    adult.next_trial()
    for _ in range(4):
        adult.jump(0)
    keyboard, key = adult.page.keyboard, adult.key_of[0]
    keyboard.press(f"Alt+Key{key}")
    adult.page.click(f'[data-cell="{adult.look()[2][0]}"]')
    for _ in range(3):
        keyboard.down(f"Key{key}")
    adult.wait_until_saved()

    tables = lab.tables()
    assert pick(tables["moves"], "state_after wall_hit") == [
        ("i10", "FALSE"),
        ("j12", "FALSE"),
        ("k14", "FALSE"),
        ("k14", "TRUE"),
        ("k14", "TRUE"),
    ]
    assert len(notes(lab, "stray_click")) == 1


def test_keys_and_unshaded_cells_do_nothing_in_a_click_trial(lab, url, new_page):
    adult = seat_adult(lab, url, new_page(), "planning", deadline_seconds=60)
    adult.next_trial()
    adult.page.keyboard.press("KeyA")
    adult.page.click('[data-cell="a1"]')
    adult.wait_until_saved()

    tables = lab.tables()
    assert (adult.look()[0], tables["moves"]) == ("h8", [])
    assert notes(lab, "stray_key") + notes(lab, "stray_click") == [{"key": "A"}, {"cell": "a1"}]


def test_the_time_limit_ends_the_game_inside_a_trial(lab, url, new_page):
    adult = seat_adult(lab, url, new_page(), time_limit_minutes=0.05)
    expect(adult.card("finished")).to_be_visible()
    tables = lab.tables()
    assert pick(tables["trials"], "outcome points") == [("unfinished", "")]
    assert tables["sessions"][0]["end_reason"] == "time_up"


def test_after_five_trials_without_input_the_game_waits(lab, url, new_page):
    adult = seat_adult(lab, url, new_page(), deadline_seconds=0.1)
    expect(adult.card("idle")).to_be_visible()
    adult.wait_until_saved()
    assert pick(lab.tables()["trials"], "n_moves outcome") == [("0", "failed")] * 5
