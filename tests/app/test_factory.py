import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest
import urllib3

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


def test_a_taken_port_gets_one_line(sqlite_lab):
    printed = sqlite_lab.run("serve", "--port", sqlite_lab.serve().port, fails=True)
    assert "Address already in use" in printed


@pytest.mark.parametrize(
    ("module", "heavy"), [("cli", "numpy flask sqlalchemy pydantic"), ("factory", "numpy alembic")]
)
def test_starting_loads_no_heavy_library(module, heavy):
    code = f"import sys, forethought.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(heavy.split()).isdisjoint(loaded)


def test_devices_that_fall_silent_before_or_during_a_request_hold_up_nobody(sqlite_lab):
    server = sqlite_lab.serve()
    with ExitStack() as stack:
        for half in (b"", b"POST /api/events HTTP/1.1\r\nContent-Length: 99\r\n\r\n{") * 50:
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).send(half)
        assert urllib3.request("GET", f"{server.url}/healthz", timeout=20).status == 200
