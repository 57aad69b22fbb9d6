import socket
from contextlib import ExitStack

import urllib3


def test_devices_that_fall_silent_before_or_during_a_request_hold_up_nobody(sqlite_lab):
    server = sqlite_lab.serve()
    with ExitStack() as stack:
        for half in (b"", b"POST /api/events HTTP/1.1\r\nContent-Length: 99\r\n\r\n{") * 50:
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).send(half)
        assert urllib3.request("GET", f"{server.url}/healthz", timeout=20).status == 200
