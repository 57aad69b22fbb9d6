import re

from forethought.admin.accounts import first_invitation

PASSWORD = "correct horse"


def submit(client, url, **fields):
    token = re.search('name="csrf_token" value="(.+?)"', client.get(url).text)[1]
    return client.post(url, data={"csrf_token": token, **fields})


def add_ada(lab):
    lab.run("user", "add", "Ada", typed=f"{PASSWORD}\n{PASSWORD}\n")


def test_the_first_link_makes_one_account_and_ends_every_other_link(lab, client):
    def join(token, password=PASSWORD):
        return submit(client, "/admin/welcome", token=token, name="ada", password=password)

    older, token = (first_invitation(lab.database) for _ in range(2))
    again = join(token, "short").text
    assert "at least 10" in again
    assert f'name="token" value="{token}"' in again
    assert join(token).status_code == 303
    assert client.get("/admin").status_code == 200

    assert [join(used).status_code for used in (token, older, "")] == [410, 410, 410]
    assert first_invitation(lab.database) is None
    assert lab.run("user", "list") == "ada\n"


def test_signing_in_needs_the_password_and_a_csrf_token(lab, client):
    add_ada(lab)
    assert (
        client.post("/admin/sign-in", data={"name": "ada", "password": PASSWORD}).status_code == 400
    )
    assert submit(client, "/admin/sign-in", name="ada", password="wrong").status_code == 403
    assert submit(client, "/admin/sign-in", name="a\x00", password=PASSWORD).status_code == 403
    assert submit(client, "/admin/sign-in", name=" ADA", password=PASSWORD).status_code == 303


def test_guessing_is_stopped_and_a_new_password_signs_every_browser_out(lab, client):
    add_ada(lab)
    submit(client, "/admin/sign-in", name="ada", password=PASSWORD)
    guesser = client.application.test_client()
    for _ in range(10):
        submit(guesser, "/admin/sign-in", name="ada", password="guess")
    assert "Too many" in submit(guesser, "/admin/sign-in", name="ada", password=PASSWORD).text

    assert client.get("/admin").status_code == 200
    lab.run("user", "passwd", "ada", typed="battery staple\nbattery staple\n")
    assert client.get("/admin").status_code == 302
    assert (
        submit(client, "/admin/sign-in", name="ada", password="battery staple").status_code == 303
    )
