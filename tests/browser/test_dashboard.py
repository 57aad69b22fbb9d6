import csv
import io
import threading
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import make_server

from forethought.admin.accounts import first_invitation
from forethought.factory import create_app

from support.lab import pick
from support.players import MOVE, seat_adult


@pytest.fixture
def sub_path_url(lab):
    site = DispatcherMiddleware(NotFound(), {"/lab": create_app(lab.config)})
    server = make_server("127.0.0.1", 0, site, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/lab"
    server.shutdown()


def test_under_a_sub_path_an_experimenter_signs_in_sees_progress_and_downloads_it(
    lab, sub_path_url, new_page
):
    adult = seat_adult(lab, sub_path_url, new_page(), trials=1, first_block_trials=1)
    adult.next_trial()
    adult.solve()
    expect(adult.card("finished")).to_be_visible()
    lab.run("simulate", "study", "--participants", 101, "--trials", 1)

    page = new_page()
    page.goto(f"{sub_path_url}/admin/welcome/{first_invitation(lab.database)}")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill("correct horse")
    page.get_by_role("button", name="Make the account").click()
    page.get_by_role("link", name="study").click()
    cells = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert cells[:8] == ["full", "Finished", "1", "1", "1", "1", "3", "100"]
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody tr")).to_have_count(2)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the data").click()
    with ZipFile(download.value.path()) as archive:
        assert "dataset_description.json" in archive.namelist()
        moves = archive.read("data/study-study_table-moves_data.csv").decode()
    assert pick(csv.DictReader(io.StringIO(moves)), MOVE) == adult.moves

    page.get_by_role("button", name="Sign out").click()
    page.goto(f"{sub_path_url}/admin/studies/study")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
