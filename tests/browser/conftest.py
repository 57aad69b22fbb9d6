import pytest


@pytest.fixture
def lab(sqlite_lab):
    return sqlite_lab


@pytest.fixture
def url(lab):
    return lab.serve().url
