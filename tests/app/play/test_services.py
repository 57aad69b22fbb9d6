import pytest

from forethought.tokens import new_token

from support.lab import pick
from support.page import Page

PID = "5f8a1b2c3d4e5f6a7b8c9d0e"
SONA = "https://x.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code="
RECRUITMENT = {
    "sources": ["prolific", "sona"],
    "prolific_finished_code": "DONE1",
    "prolific_declined_code": "NOPE1",
    "prolific_no_keyboard_code": "KEYS1",
    "sona_credit_url": SONA + "XXXX",
    "bonus_rate": 0.005,
}
QUESTIONS = [
    {"name": "age", "prompt": "Age?", "kind": "number", "low": 18, "high": 99, "required": True},
    {"name": "fun", "prompt": "Fun?", "kind": "scale", "moment": "after"},
]
SHORT = {"trials": 1, "first_block_trials": 0}


@pytest.fixture
def study(lab):
    return lab.add_study("knight", around={"recruitment": RECRUITMENT}, **SHORT)


def test_the_code_comes_only_after_every_move_and_answer_is_stored(lab, client):
    lab.add_study("knight", around={"recruitment": RECRUITMENT, "questions": QUESTIONS}, **SHORT)
    page = Page.by_link(client, f"?PROLIFIC_PID={PID}&STUDY_ID=s&SESSION_ID=t")
    assert page.view["paperwork"]["questions"] == "before"
    assert "Age?" in page.answer("before", age="17")["error"]
    for age in ("30", "31"):
        assert page.answer("before", age=age)["questions"] is None

    page.finish().post(page.outbox[:-1])
    assert "DONE1" not in str([page.view, page.answer("after"), client.get("/s/study/play").text])
    page.send()
    assert (page.answer()["questions"], page.answer()["way_back"]) == ("after", None)
    back = page.answer("after", fun="7")["way_back"]
    assert back["url"] == "https://app.prolific.com/submissions/complete?cc=DONE1"
    assert page.reloaded().view["paperwork"]["way_back"] == back
    assert pick(lab.tables()["answers"], "question answer") == [("age", "30"), ("fun", "7")]
    assert PID not in str(lab.tables())


def test_whoever_returns_from_prolific_resumes_on_any_device(lab, client, study):
    key, elsewhere = (
        Page.by_link(client, f"?PROLIFIC_PID={PID}").key,
        client.application.test_client(),
    )
    assert elsewhere.get(f"/s/study?PROLIFIC_PID={PID.upper()}").location.endswith(key)
    for tail in ("", "@email.prolific.com", f"?PROLIFIC_PID={PID}"):
        assert Page.by_link(elsewhere, f"?PROLIFIC_PID={PID}{tail}").key == key
    assert len(lab.tables()["participants"]) == 1


@pytest.mark.parametrize("query", ["", "?PROLIFIC_PID=", "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}"])
def test_a_link_without_a_real_id_asks_for_it(client, study, query):
    assert "Your Prolific ID" in client.get(f"/s/study{query}").text
    assert client.post(f"/s/study{query}", data={"key": new_token()}).status_code == 400


def test_a_sona_code_alone_reopens_nothing_and_earns_credit_at_the_end(client, study):
    page, guesser = Page.by_link(client, "?survey_code=1234"), client.application.test_client()
    for reply in (
        guesser.get("/s/study?survey_code=1234"),
        guesser.post("/s/study?survey_code=1234", data={"key": new_token()}),
    ):
        assert (reply.status_code, page.key in reply.text) == (403, False)
    Page.by_link(client, "?survey_code=5678")
    assert client.get("/s/study?survey_code=1234").location.endswith(page.key)
    page.finish().send()
    assert page.answer()["way_back"]["url"] == SONA + "1234"


def test_each_source_is_balanced_by_itself(lab, client, study):
    for number in range(3):
        Page.by_link(client, f"?survey_code=1{number}")
        Page.by_link(client, f"?PROLIFIC_PID=1{number}")
    assert len(set(pick(lab.tables()["participants"], "source condition"))) == 6


def test_declining_having_no_keyboard_and_withdrawing_each_lead_back(lab, client, study):
    assert "cc=NOPE1" in client.get("/s/study/declined?source=prolific").text
    assert "cc=KEYS1" in client.get("/s/study/no_keyboard?source=prolific").text
    page = Page.by_link(client, f"?PROLIFIC_PID={PID}").start_session().start_trial()
    page.log("withdrawal")
    page.send()

    tables = lab.tables()
    assert page.answer()["way_back"]["code"] == "NOPE1"
    assert pick(tables["participants"], "status excluded") == [("withdrawn", "TRUE")]
    assert (tables["trials"][0]["outcome"], tables["sessions"][0]["end_reason"]) == (
        "unfinished",
        "withdrawn",
    )


def test_people_of_an_earlier_study_are_turned_away(lab, client, study):
    Page.by_link(client, f"?PROLIFIC_PID={PID}")
    lab.add_study("dcm", "later", around={"recruitment": RECRUITMENT | {"turn_away": ["Study"]}})
    assert "like this one" in client.get(f"/s/later?PROLIFIC_PID={PID}").text
    assert client.post(f"/s/later?PROLIFIC_PID={PID}", data={"key": new_token()}).status_code == 403
    assert client.get("/s/later?PROLIFIC_PID=other").status_code == 200


def test_bonus_lists_obey_the_cap_and_remember_what_was_paid(client, desk, study):
    Page.by_link(client, f"?PROLIFIC_PID={PID}").finish().send()
    Page.by_link(client, "?PROLIFIC_PID=unfinished").start_session().solve().send()
    for _ in range(2):
        desk.post("/bonuses")
    Page.by_link(client, "?PROLIFIC_PID==odd,9").finish().send()
    desk.save_design({"recruitment.bonus_rate": "0.01", "recruitment.bonus_cap": "0.8"})
    desk.post("/bonuses")

    text = desk.text("/bonuses")
    assert f"""{PID},0.30 "'=odd,9",0.80 Check these""" in text
    assert (text.count(f"{PID},0.50"), "List 3" in text, "Nothing is owed" in text) == (
        1,
        False,
        True,
    )
