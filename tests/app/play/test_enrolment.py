from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from forethought.play.enrolment import enrol_person
from forethought.tokens import new_token

from support.page import Page


def test_simultaneous_starts_stay_balanced_whatever_bots_do(lab):
    lab.add_study("knight")
    lab.run("simulate", "study", "--participants", 2, "--trials", 1)
    with ThreadPoolExecutor(8) as pool:
        people = list(
            pool.map(lambda _: enrol_person(lab.database, "study", new_token()), range(30))
        )

    assert Counter(p.condition for p in people) == {"full": 10, "mapping": 10, "planning": 10}
    assert len({person.pseudonym for person in people}) == 30


def test_fetching_the_link_takes_no_place_and_a_double_click_takes_one(lab, client):
    lab.add_study("dcm")
    assert client.get("/s/study").status_code == 200
    assert lab.tables()["participants"] == []

    key = new_token()
    replies = [client.post("/s/study", data={"key": key}) for _ in range(2)]
    assert [reply.location for reply in replies] == [f"/s/study/play#{key}"] * 2
    assert len(lab.tables()["participants"]) == 1
    assert f"/s/study/play#{key}" in client.get("/s/study").text


def test_wrong_links_and_keys_are_refused(lab, client):
    lab.add_study("dcm")
    lab.add_study("dcm", "other")
    key = new_token()
    client.post("/s/other", data={"key": key})

    assert [client.get(f"/s/{name}").status_code for name in ("nope", "a%00b")] == [404, 404]
    assert client.post("/s/study", data={"key": "short"}).status_code == 400
    assert client.post("/s/study", data={"key": key}).status_code == 400
    opening = {"key": key, "today": "2030-01-01"}
    assert client.post("/api/studies/study/streams", json=opening).status_code == 403


def test_a_title_stays_text(lab, client):
    lab.add_study("dcm", title="<script>alert(1)</script>")
    assert "<h1>&lt;script&gt;alert(1)" in client.get("/s/study").text


def test_a_used_start_form_does_not_hand_its_game_to_the_next_player(lab, client):
    lab.add_study("dcm")
    assert client.post("/s/study", data={"key": Page(client).key}).location == "/s/study"
