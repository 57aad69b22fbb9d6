import signal
import time

import ifaddr
import pytest

from forethought.cli.serve import _network_address
from forethought.jobs import backups, worker
from forethought.jobs.queue import open_queue
from forethought.store import jobs


def wait_until(is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("lab", "ending"),
    [("sqlite", signal.SIGKILL), ("postgresql", signal.SIGTERM)],
    indirect=["lab"],
)
def test_serve_starts_a_worker_that_does_its_jobs_and_ends_with_it(lab, ending):
    study, server = lab.add_study("dcm"), lab.serve()
    with lab.database.write() as connection:
        choices = {"kind": "xlsx", "bots": False, "identified": False}
        download_id = jobs.add(connection, "ada", study_id=study.id, **choices)
    with open_queue(lab.database, lab.config) as queue:
        queue.run_job(download_id)

    def status():
        with lab.database.read() as connection:
            return jobs.of_study(connection, study.id, ["xlsx"], identified_too=False)[0].status

    wait_until(lambda: status() == "done" and backups.existing(lab.config))
    assert worker.is_running(lab.config)
    server.process.send_signal(ending)
    wait_until(lambda: not worker.is_running(lab.config))
    assert not lab.config.path("worker-heartbeat").exists()
    server.process.communicate()


@pytest.mark.parametrize(
    ("interfaces", "shown"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.0.2.7"}, "192.0.2.7"),
        ({"lo": "127.0.0.1", "eth0": "169.254.3.3", "eth1": ("fe80::1", 0, 2)}, "localhost"),
    ],
)
def test_the_address_for_the_network_is_that_of_a_real_interface(monkeypatch, interfaces, shown):
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in interfaces.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert _network_address() == shown
