import pytest

from forethought.exports.roster import read_roster
from forethought.models.errors import InputError

from support.lab import pick
from support.page import Page

ROSTER = "Name,Class,Consent\nAna Ruiz,1A,yes\nBen Oz,1A,no\nCleo Wu,1B,yes\n"


def read(tmp_path, content):
    (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
    children, skipped = read_roster(tmp_path / "roster", "1A")
    return [(child.name, child.class_name, child.consent) for child in children], skipped


@pytest.mark.parametrize(
    "content",
    [
        "Year 1 list\n\nSurname;First name;Parental consent\nRuiz;José;Y\n;;;\nOz;Ben;n",
        "Alumno\tCurso\tAutorización\n José  Ruiz \t1A\tSí\nBen Oz\t\tNO".encode("cp1252"),
        "#,Pupil's name,Consent date,Consent given\n1,José Ruiz,2026-01-02,✓\n2,Ben Oz,,-",
    ],
    ids=range(3),
)
def test_a_messy_roster_reads_as_a_clean_one(tmp_path, content):
    assert read(tmp_path, content) == ([("José Ruiz", "1A", True), ("Ben Oz", "1A", False)], [])


def test_doubtful_rows_are_named_and_never_count_as_consent(tmp_path):
    children, skipped = read(tmp_path, "Name,Consent\nAna,yes\nana,no\nBen,maybe\n,yes\nTotal: 3")
    assert children == [("ana", "1A", False)]
    assert [line[:5] for line in skipped] == ["Row 3", "Row 4", "Row 5", "Row 6"]
    with pytest.raises(InputError, match="no column called name"):
        read(tmp_path, "Ana\nBen\n")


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


def test_the_bell_waits_for_each_childs_last_moves(lab, client, desk):
    lab.add_study("dcm")
    desk.add_roster(ROSTER)
    ana, cleo = (Page.by_card(client, desk.codes(n)[0]).start_session() for n in (1, 2))
    for page in (ana, cleo):
        page.send()
        page.solve().start_trial()
    desk.post("/classes/1/bell")
    assert "Last moves not yet in: Ana Ruiz" in desk.text("/classes/1")
    assert ["bell" in page.post([]).json for page in (ana, cleo)] == [True, False]

    for page in (ana, cleo):
        page.log("session_end", reason="bell")
    assert (ana.send(), cleo.send()) == ("ok", "resync")
    assert "all moves are in" in desk.text("/classes/1")
    assert pick(lab.tables()["trials"], "outcome")[:2] == [("optimal",), ("unfinished",)]
    assert ana.reloaded().view["due"] == "rest"


def test_the_bell_does_not_wait_for_a_child_whose_page_has_said_its_last_word(lab, client, desk):
    lab.add_study("dcm")
    desk.add_roster(ROSTER)
    page = Page.by_card(client, desk.codes(1)[0]).start_session().start_trial()
    page.log("note", name="closed")
    page.send()
    desk.post("/classes/1/bell")
    assert "all moves are in" in desk.text("/classes/1")
    assert page.reloaded().view["due"] == "bell"


def test_only_a_heading_that_means_consent_counts_as_it(tmp_path):
    header = "Name,Grade,Section,Consent withdrawn,No consent,Photo permission"
    assert read(tmp_path, f"{header}\nAna,1,B,yes,x,yes")[0] == [("Ana", "1 B", None)]
    assert read(tmp_path, "Name,Consent given by guardian\nAna,no")[0] == [("Ana", "1A", False)]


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


def test_the_bell_waits_for_a_child_whose_whole_session_is_still_on_the_tablet(lab, client, desk):
    lab.add_study("dcm")
    desk.add_roster("Name\nAna\nBen")
    offline, reading = (Page.by_card(client, code) for code in desk.codes())
    offline.start_session().solve()
    desk.post("/classes/1/bell")
    assert "not yet in: Ana, Ben" in desk.text("/classes/1")
    for page in (offline, reading):
        page.log("session_end", reason="bell")
        assert page.send() == "ok"
    assert "all moves are in" in desk.text("/classes/1")
    assert len(lab.tables()["moves"]) == 2


def test_a_withdrawn_consent_finds_the_child_whose_apostrophe_was_curled(lab, desk):
    lab.add_study("dcm")
    desk.add_roster("Name,Consent\nZoé O'Neil,yes\n")
    desk.add_roster("Name,Consent\nZoe\u0301 O\u2019Neil,no\n")
    assert desk.codes() == []
