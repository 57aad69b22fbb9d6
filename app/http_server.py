"""The HTTP server of `forethought serve`.

Waitress reads a request whole before a thread gets it, so a tablet that drops off the network in
the middle of one holds up nobody.
"""

import logging
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from flask import Flask
from waitress import create_server, wasyncore

_THREADS = 8
_SHORT_QUEUE = 4
_REST_SECONDS = 0.005


def run(app: Flask, listener: socket.socket) -> None:
    """Until Ctrl+C or SIGTERM. One process: SQLite has one writer, and more would only queue."""
    channels: dict[int, Any] = {}
    server = create_server(
        app,
        map=channels,
        sockets=[listener],
        threads=_THREADS,
        backlog=2048,
        connection_limit=_most_connections(),
        channel_timeout=30,
        cleanup_interval=5,
        max_request_body_size=100_000_000,  # below this, the application words the refusal
        clear_untrusted_proxy_headers=False,  # the application decides whether to trust them
        log_socket_errors=False,
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no fault
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            wasyncore.loop(timeout=1, use_poll=True, map=channels, count=1)
            # A round looks at every connection, so they are rare while the threads have a queue.
            if len(server.task_dispatcher.queue) > _SHORT_QUEUE:
                time.sleep(_REST_SECONDS)
    server.task_dispatcher.shutdown()


def _most_connections() -> int:
    if sys.platform == "win32":
        return 500  # it cannot watch more than 512
    import resource

    most_files = min(10_000, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    return most_files - 200
