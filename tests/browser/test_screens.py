"""Every screen that a player meets: its size, its weight, and who can use it."""

import pytest
from playwright.sync_api import expect

from support.axe import violations
from support.players import QUICK, Adult, Child, check_keyboard, seat_adult, seat_child

SIZES = [(360, 640), (640, 360), (768, 1024), (1024, 768), (3840, 2160), (2160, 3840)]
OUTSIDE_THE_WINDOW = """() => [...document.querySelectorAll("#board *, footer *")].filter((el) => {
  const { left, top, right, bottom, width } = el.getBoundingClientRect();
  return width && (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1);
}).map((el) => el.outerHTML.slice(0, 80))"""
STILLNESS = "[scrollX, scrollY, visualViewport.scale, `${getSelection()}`]"
QUESTIONS = [
    {"name": "age", "prompt": "Age", "kind": "number"},
    {"name": "hand", "prompt": "Hand", "kind": "choice", "choices": ["left", "right"]},
    {"name": "fun", "prompt": "Fun", "kind": "scale", "moment": "after"},
    {"name": "how", "prompt": "How", "moment": "after"},
]


@pytest.mark.parametrize("seat", [seat_child, seat_adult])
def test_the_board_fits_every_screen_and_does_not_move_under_fingers(lab, url, new_page, seat):
    player = seat(lab, url, page := new_page(has_touch=True, is_mobile=True))
    player.trial = 1
    player.wait_for_board()
    device = page.context.new_cdp_session(page)
    device.send("Input.synthesizePinchGesture", {"x": 400, "y": 20, "scaleFactor": 2})
    device.send("Input.synthesizeScrollGesture", {"x": 20, "y": 400, "yDistance": -200})
    page.mouse.dblclick(*page.evaluate("[innerWidth / 2, 20]"))
    page.keyboard.press("Control+a")
    assert page.evaluate(STILLNESS) == [0, 0, 1, ""]
    menu = "new MouseEvent('contextmenu', { bubbles: true, cancelable: true })"
    assert not page.evaluate(f"document.querySelector('.stage svg').dispatchEvent({menu})")

    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OUTSIDE_THE_WINDOW) == []
        assert page.evaluate("document.documentElement.scrollHeight") <= height
        stage = page.locator(".stage").bounding_box()
        assert min(stage["width"], stage["height"]) > 0.6 * min(width, height)
        assert all(piece.bounding_box()["width"] > 75 for piece in page.locator(".piece").all())
        assert len({key.bounding_box()["y"] for key in page.locator(".hint kbd").all()}) <= 1


def test_no_screen_of_either_game_has_an_axe_violation(lab, url, new_page):
    texts = {"consent": "# Consent\nYou may stop.", "instructions": "Sit still.", "debrief": "Bye"}
    around = {"texts": texts, "questions": QUESTIONS}
    lab.add_study("knight", around=around, feedback_seconds=30, compare_with="twin")
    sources = {"sources": ["prolific"], "prolific_finished_code": "C0DE"}
    lab.add_study("knight", "paid", around={"recruitment": sources})
    lab.add_study("dcm", "trees", feedback_seconds=30, practice=False)
    page, found = new_page(), []
    for path in ("c", "s/paid", "s/study/declined", "s/none", "s/study/board", "s/study"):
        page.goto(f"{url}/{path}")
        found += violations(page)

    adult = Adult(page, url)
    expect(adult.card("before")).to_be_focused()
    for card in page.locator("section").all():
        name = card.get_attribute("data-screen")
        card.evaluate("(card) => { card.hidden = false; }")
        if name == "briefing":
            card.locator("h2").evaluate("(heading) => heading.append('filled in later')")
    found += violations(page)

    page.reload()
    for name in ("before", "instructions", "briefing"):
        adult.card(name).get_by_role("button").click()
    adult.next_trial()
    expect(page.get_by_role("status")).to_contain_text("Frog on h8")
    found += violations(page)

    child = Child(page, url, "trees")
    expect(child.card("briefing").get_by_role("button")).to_be_focused()
    found += violations(page)
    child.read_instructions()
    child.next_trial()
    child.solve()
    expect(page.get_by_role("status")).to_have_text("Everyone is home!")
    assert found + violations(page) == []
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.locator(".feedback").bounding_box()["width"] < 130  # it hides no character


@pytest.mark.parametrize("task", ["dcm", "knight"])
def test_under_100_kb_from_this_site_alone_reach_the_first_trial(lab, real_url, new_page, task):
    lab.add_study(task, **QUICK)
    page, addresses, sizes = new_page(), {}, []
    device = page.context.new_cdp_session(page)
    device.on(
        "Network.requestWillBeSent",
        lambda e: addresses.update({e["requestId"]: e["request"]["url"]}),
    )
    device.on(
        "Network.loadingFinished",
        lambda e: sizes.append((addresses[e["requestId"]], e["encodedDataLength"])),
    )
    device.send("Network.enable")
    page.goto(f"{real_url}/s/study")
    check_keyboard(page)
    page.locator("form button").click()
    page.locator("section button:visible").click()
    page.wait_for_selector(".stage > svg:not(.resting)")
    assert 20_000 < sum(size for _, size in sizes) < 100_000
    assert all(address.startswith(real_url) for address in addresses.values())

    sizes.clear()
    page.reload()
    page.wait_for_selector("#board svg", state="attached")
    assert {size for address, size in sizes if "/static/" in address} == {0}
