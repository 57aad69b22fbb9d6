import subprocess
import sys
from dataclasses import replace

import pytest

from forethought.factory import create_app
from forethought.tokens import new_token

FORWARDED = {"X-Forwarded-Prefix": "/lab", "X-Forwarded-Proto": "https"}


@pytest.mark.parametrize(("behind_proxy", "prefix"), [(True, "/lab"), (False, "")])
def test_forwarded_headers_count_only_behind_a_proxy(sqlite_lab, behind_proxy, prefix):
    sqlite_lab.add_study("dcm")
    client = create_app(replace(sqlite_lab.config, behind_proxy=behind_proxy)).test_client()
    reply = client.post("/s/study", data={"key": new_token()}, headers=FORWARDED)
    assert reply.location.startswith(f"{prefix}/s/study/play#")
    assert ("Secure" in reply.headers["Set-Cookie"]) == behind_proxy


def test_health_follows_the_database(postgres, sqlite_lab):
    app = create_app(replace(sqlite_lab.config, database_url=postgres.new_database()))
    client = app.test_client()
    assert client.get("/healthz").status_code == 200
    postgres.stop()
    try:
        assert client.get("/healthz").status_code == 503
    finally:
        postgres.start()
    assert client.get("/healthz").status_code == 200
    app.extensions["database"].close()


@pytest.mark.parametrize(
    ("module", "heavy"), [("cli", "numpy flask sqlalchemy pydantic"), ("factory", "numpy alembic")]
)
def test_starting_loads_no_heavy_library(module, heavy):
    code = f"import sys, forethought.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(heavy.split()).isdisjoint(loaded)
