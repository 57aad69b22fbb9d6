"""What can go wrong under load. Each fault strikes `times` times, and returns the ended load."""

import os
import resource
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Timer

from urllib3.exceptions import HTTPError

from forethought.store import backups

from support.load import Load, wait_for
from support.postgres import is_listening


def at_a_busy_moment(load, rng):
    load.goes_on()
    time.sleep(rng.uniform(0, 0.2))
    wait_for(lambda: load.wire.in_flight, "a request in flight")


def kills(lab, times):
    server, rng = lab.serve(), Random(1)
    port = server.port
    with Load(lab, server.url) as load:
        for _ in range(times):
            at_a_busy_moment(load, rng)
            server.kill()
            wait_for(lambda: not is_listening(port), "the port")
            server = lab.serve(port=port)
    return load


class _BadNetwork:
    """Spoils every other request. Each fate comes once in a shuffled round, so none is left out."""

    def __init__(self, wire):
        self.wire, self.rng = wire, Random(1)
        self.fates, self.struck, self.stragglers = [], 0, []

    def request(self, *arguments, **options):
        with self.wire.lock:
            if not self.fates:
                self.fates = ["dropped", "unanswered", "repeated", "delayed", *[None] * 4]
                self.rng.shuffle(self.fates)
            fate, delay = self.fates.pop(), self.rng.uniform(0, 0.5)
            self.struck += bool(fate)
        if fate in ("repeated", "delayed"):
            # A repeat races its original. A delayed request is overtaken by its retry, and more.
            copy = Timer(delay * (fate == "delayed"), self.wire.request, arguments, options)
            copy.start()
            self.stragglers.append(copy)
        if fate in (None, "repeated"):
            return self.wire.request(*arguments, **options)
        if fate == "unanswered":
            self.wire.request(*arguments, **options)
        raise HTTPError(fate)


def bad_network(lab, times):
    load = Load(lab, lab.serve().url)
    network = load.link.pool = _BadNetwork(load.wire)
    with load:
        while network.struck < times:
            load.goes_on()
    for straggler in network.stragglers:
        straggler.join()
    return load


def _limit_files(server, size):
    """No process of the server can write past this place in any file. Linux only."""
    for pid in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
        with suppress(ProcessLookupError):
            if os.getpgid(pid) == server.process.pid:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def _outages(lab, times, begin, end):
    server, rng = lab.serve(), Random(1)
    wait_for(lambda: backups.latest(lab.config), "the worker")
    with Load(lab, server.url) as load:
        for _ in range(times):
            at_a_busy_moment(load, rng)
            enough = load.wire.statuses[503] + 20
            begin(server, rng)
            try:
                wait_for(lambda enough=enough: load.wire.statuses[503] >= enough, "refusals")
            finally:
                end(server)
    return load


def full_disk(lab, times):
    def fill(server, rng):
        # Somewhere in SQLite's log, so that a write can be cut off halfway.
        _limit_files(
            server, rng.randint(0, lab.config.path("forethought.sqlite-wal").stat().st_size)
        )

    return _outages(lab, times, fill, lambda server: _limit_files(server, resource.RLIM_INFINITY))


def database_crashes(lab, times, postgres):
    load = _outages(lab, times, lambda *_: postgres.stop(), lambda _: postgres.start())
    lab.database.close()  # the experimenter's own connections are dead too
    return load
