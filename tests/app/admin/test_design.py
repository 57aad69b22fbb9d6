import io

import pytest

from forethought.models.registry import TASKS
from forethought.studies.design import from_toml

from support.page import Page

QUESTION = {"name": "hand", "prompt": "Which?", "kind": "choice", "choices": ["left", "right"]}


def stored(desk, name="study"):
    return from_toml(desk.get(f"/admin/studies/{name}/design.toml").data)


@pytest.mark.parametrize("task", TASKS)
def test_saving_the_form_untouched_changes_nothing(lab, desk, task):
    lab.add_study(task, around={"questions": [QUESTION], "texts": {"debrief": "a\n\n*b* é"}})
    before = stored(desk)
    assert desk.save_design({}).status_code == 303
    assert stored(desk) == before
    assert "changed" not in desk.text("/team")


def test_a_wrong_value_is_named_and_what_was_typed_is_kept(lab, desk):
    lab.add_study("dcm")
    reply = desk.save_design({"play.sessions": "0", "texts.consent": "Long text"})
    assert "sessions must be a whole number from 1 to 100" in reply.text
    assert "Long text</textarea>" in reply.text
    assert "no such study" in desk.save_design({"recruitment.turn_away": "typo"}).text
    assert stored(desk).texts.consent == ""


def test_the_game_freezes_at_the_first_person_and_bots_do_not_freeze_it(lab, client, desk):
    lab.add_study("knight", target_seed=7)
    lab.run("simulate", "study", "--participants", 1, "--trials", 2)
    assert desk.save_design({"play.trials": "300"}).status_code == 303
    assert (stored(desk).play.trials, lab.tables()["moves"]) == (300, [])

    Page(client)
    assert "To change them, make a copy" in desk.text("/design")
    stale_form = {"frozen": [], "play.trials": "400", "play.conditions": "full", "play.start": "h8"}
    assert "Make a copy of the study" in desk.save_design(stale_form).text
    assert desk.save_design({"recruitment.target": "9"}).status_code == 303
    assert (stored(desk).play.trials, stored(desk).recruitment.target) == (300, 9)
    assert "ada changed target" in desk.text("/team")


def test_a_copy_and_an_upload_have_the_same_design_and_targets(lab, desk):
    lab.add_study("knight", target_seed=7, around={"questions": [QUESTION]})
    desk.post("/copy", name="copy")
    file = desk.get("/design.toml").data
    assert (
        "already a study" in desk.post("/admin/upload", file=(io.BytesIO(file), "s"), name="").text
    )
    desk.post("/admin/upload", file=(io.BytesIO(file), "s"), name="again")
    for name in ("copy", "again"):
        assert stored(desk, name).values() == stored(desk).values() | {"name": name}


def test_changing_the_game_also_deletes_bots_that_were_imported(lab, desk, tmp_path):
    lab.add_study("knight", "pilot")
    lab.run("simulate", "pilot", "--participants", 1, "--trials", 2)
    lab.run("export", "pilot", "--out", tmp_path / "out", "--bots")
    lab.run("import", "study", tmp_path / "out")
    assert desk.save_design({"play.max_points": "50"}).status_code == 303
    assert lab.tables()["participants"] == []


def test_the_overview_says_when_its_links_are_local_or_ask_for_no_consent(lab, desk):
    lab.add_study("dcm")
    assert "cannot reach this address" in desk.text()
    assert "not asked for consent" in desk.text()
    desk.save_design({"texts.consent": "You may stop."})
    assert "not asked for consent" not in desk.text()
