import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from forethought.factory import create_app

from support.experimenter import Desk
from support.lab import Lab
from support.postgres import Postgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def postgres():
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture(params=["sqlite", "postgresql"])
def lab(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    url = None if is_sqlite else request.getfixturevalue("postgres").new_database()
    installation = Lab(tmp_path / "data", url)
    yield installation
    installation.close()


@pytest.fixture
def sqlite_lab(tmp_path):
    installation = Lab(tmp_path / "data")
    yield installation
    installation.close()


@pytest.fixture
def client(lab):
    app = create_app(lab.config)
    yield app.test_client()
    app.extensions["database"].close()


@pytest.fixture
def desk(lab, client):
    return Desk.first(lab, client)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page on a device of its own. A script error or a blocked resource fails the test."""
    contexts, problems = [], []

    def on_message(message):
        if "Content Security Policy" in message.text:
            problems.append(message.text)

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 900, "height": 700}} | options)
        )
        contexts[-1].on("weberror", lambda error: problems.append(error.error.stack))
        contexts[-1].on("console", on_message)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
