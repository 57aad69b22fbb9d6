import re

from support.experimenter import Desk
from support.page import Page

FOR_VIEWERS = {
    "overview.page",
    "people.table",
    "people.person",
    "design.page",
    "design.preview",
    "team.page",
    "twins.replay",
    "report.page",
}


def test_every_route_of_a_study_knows_strangers_outsiders_and_viewers(lab, client, desk):
    lab.add_study("dcm")
    desk.add_roster("Name\nAna\n")
    Page.by_card(client, desk.codes()[0]).start_session().solve().send()
    viewer, _ = desk.invite("viewer", "vera")
    lab.add_study("dcm", "other")
    link = re.search(
        r"/admin/welcome/[\w-]+", desk.post("/admin/studies/other/team", role="editor").text
    )
    outsider = Desk(desk.app, link[0], "otto")
    fields = {"name": "x", "status": "closed", "role": "editor", "children": "[]", "note": "x"}

    rules = [r for r in desk.app.url_map.iter_rules() if r.rule.startswith("/admin/studies/")]
    # Files, and asking for them, have tests of their own.
    own = ("admin.data.", "admin.report.prepare", "admin.report.view", "admin.report.download")
    rules = [rule for rule in rules if not rule.endpoint.startswith(own)]
    assert len(rules) > 20
    for rule in rules:
        url = re.sub("<.*?>", "1", rule.rule.replace("<name>", "study"))
        is_get = "GET" in rule.methods
        replies = [
            who.get(url) if is_get else who.post(url, **fields) for who in (outsider, viewer)
        ]
        is_open = rule.endpoint.removeprefix("admin.") in FOR_VIEWERS
        assert [reply.status_code for reply in replies] == [404, 200 if is_open else 403], url
        assert "Ana" not in replies[1].text
        assert client.open(url, method="GET" if is_get else "POST").status_code in (302, 400)
    assert "study" not in outsider.text("/admin").split("New study")[0].split()
    assert "Nobody matches" in viewer.text("/participants?search=Ana")


def test_an_invitation_works_once_and_a_role_can_change(lab, desk):
    lab.add_study("dcm")
    guest, link = desk.invite("viewer", "vera")
    assert desk.app.test_client().get(link).status_code == 410

    desk.post("/team/2", role="editor")
    assert guest.post("/status", status="paused").status_code == 303
    assert guest.post("/team/2", role="").status_code == 400
    own_link = re.search(r"/admin/welcome/[\w-]+", guest.post("/team", role="editor").text)[0]
    desk.post("/team/2", role="")
    assert (guest.get().status_code, guest.get(own_link).status_code) == (404, 410)
    log = desk.text("/team")
    assert all(line in log for line in ("vera joined as viewer", "vera set the status to paused"))


def test_whoever_creates_a_study_is_its_editor(lab, desk):
    lab.add_study("dcm")
    guest, _ = desk.invite("viewer", "vera")
    assert guest.post("/admin/new", name="own", task="dcm").status_code == 303
    assert guest.post("/admin/studies/own/status", status="paused").status_code == 303
    assert "name must be" in guest.post("/admin/new", name="a b", task="dcm").text
