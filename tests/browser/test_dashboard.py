import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from forethought.factory import create_app

from support.experimenter import open_tab, sign_up
from support.lab import pick, served
from support.players import MOVE, seat_adult


@pytest.fixture
def sub_path_url(lab):
    site = DispatcherMiddleware(NotFound(), {"/lab": create_app(lab.config)})
    with served(site) as address:
        yield f"{address}/lab"


def test_a_game_and_every_tab_of_the_dashboard_work_under_a_sub_path(lab, sub_path_url, new_page):
    adult = seat_adult(lab, sub_path_url, new_page(), trials=1, first_block_trials=1)
    adult.next_trial()
    adult.solve()
    expect(adult.card("finished")).to_be_visible()
    assert pick(lab.tables()["moves"], MOVE) == adult.moves

    page, failures = sign_up(new_page(), sub_path_url, lab), []
    page.on("response", lambda reply: reply.status >= 400 and failures.append(reply.url))
    page.get_by_role("link", name="study").click()
    expect(page.locator(".copyable")).to_have_text(f"{sub_path_url}/s/study")
    for tab in ("Classes", "Design", "Data", "Team and log", "Participants"):
        open_tab(page, tab)
    cells = page.locator("tbody td").all_inner_texts()
    assert cells[:8] == ["Finished", "full", "link", "1", "1", "1", "1", "100"]
    assert failures == []

    page.get_by_role("button", name="Sign out").click()
    page.goto(f"{sub_path_url}/admin/studies/study")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
