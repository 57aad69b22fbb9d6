"""One core for the load, and one for the server with its worker and its database. Linux only."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter

from forethought.store import backups

from support.lab import Lab, Server

LOAD_CORE, SERVER_CORE = sorted(os.sched_getaffinity(0))[:2]
PROGRAM = Path(sys.executable).with_name("forethought")


@contextmanager
def on_the_servers_core() -> Iterator[None]:
    """A process that starts meanwhile stays there."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


@contextmanager
def serving(lab: Lab) -> Iterator[Server]:
    # With today's backup in place, the worker does not begin by making one.
    lab.config.path("backups").mkdir(exist_ok=True)
    backups.next_path(lab.config).touch()
    with on_the_servers_core():
        server = lab.serve()
    try:
        yield server
    finally:
        server.kill()


def peak_megabytes(server: Server) -> float:
    """The peaks of all its processes, added up, which counts shared pages more than once."""
    total = 0
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if os.getpgid(int(path.parent.name)) == server.process.pid:
                total += int(re.search(r"VmHWM:\s+(\d+)", path.read_text())[1])
    return total / 1000


def command(lab: Lab, *arguments: object) -> tuple[float, float]:
    """Its seconds and its peak megabytes."""
    # A child's peak would begin at this process's size, so a small one stands in between.
    measure = (
        "import subprocess as s, sys, resource as r; s.run(sys.argv[1:], check=True, stdout=-3)"
    )
    measure += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    with on_the_servers_core():
        began = perf_counter()
        kilobytes = subprocess.check_output(
            [sys.executable, "-S", "-c", measure, PROGRAM, *map(str, arguments)],
            env=os.environ | lab.environment,
        )
    return perf_counter() - began, int(kilobytes) / 1000
