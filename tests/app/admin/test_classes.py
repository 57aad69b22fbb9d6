from support.lab import pick
from support.page import Page

ROSTER = "Name,Class,Consent\nAna Ruiz,1A,yes\nBen Oz,1A,no\nCleo Wu,1B,yes\n"


def test_a_card_opens_one_childs_game_and_only_with_consent_and_assent(lab, client, desk):
    lab.add_study("dcm", around={"recruitment": {"target": 1}})
    assert "Children found: 3" in desk.preview_roster(ROSTER).text
    assert "Ana" not in desk.text("/classes")
    desk.add_roster(ROSTER)
    (ana,), (cleo,) = desk.codes(1), desk.codes(2)

    assert "Hello, Ana Ruiz!" in client.post("/c", data={"code": f" {ana.lower()} "}).text
    assert client.post("/c", data={"code": ana[:-1] + "0"}).status_code == 404
    assert lab.tables()["participants"] == []
    assert (
        Page.by_card(client, ana).key
        == Page.by_card(client, ana).key
        != Page.by_card(client, cleo).key
    )
    assert pick(lab.tables()["participants"], "source class") == [
        ("classroom", "1"),
        ("classroom", "2"),
    ]
    assert "Ana" not in str(lab.tables())

    desk.add_roster("name;class;consent\nANA RUIZ;1 a;no\nBen Oz;1-A;yes\nCleo Wu;1b;yes")
    assert (len(desk.codes(1)), desk.codes(2)) == (1, [cleo])
    assert client.post("/c", data={"code": ana, "assent": "yes"}).status_code == 403
    assert pick(lab.tables()["participants"], "excluded") == [("TRUE",), ("FALSE",)]


def test_a_second_roster_never_hands_a_card_to_another_child(lab, client, desk):
    lab.add_study("dcm")
    desk.add_roster("Name,Class\nAnn,1A")
    (code,) = desk.codes()
    ann = Page.by_card(client, code)
    desk.add_roster("ID,Name,Class,Consent\n1,Ann,1A,no\n1,Cid,2B,yes\n2,Cid,2B,yes")
    assert (desk.codes(1), len(set(desk.codes(2)) - {code})) == ([], 2)
    opening = {"key": ann.key, "today": ann.today}
    assert client.post("/api/studies/study/streams", json=opening).json["due"] == "paused"

    for said in ("yes", ""):
        desk.add_roster(f"Name,Class,Consent\nAnn,1A,{said}")
        assert (desk.codes(1), pick(lab.tables()["participants"], "excluded")) == (
            [code],
            [("FALSE",)],
        )
    desk.save_design({"recruitment.sources": "link"})
    assert Page.by_card(client, desk.codes(2)[0]).view["due"] == "play"


def test_a_withdrawn_consent_finds_the_child_whose_apostrophe_was_curled(lab, desk):
    lab.add_study("dcm")
    desk.add_roster("Name,Consent\nZoé O'Neil,yes\n")
    desk.add_roster("Name,Consent\nZoe\u0301 O\u2019Neil,no\n")
    assert desk.codes() == []
