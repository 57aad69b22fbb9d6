import os
import signal
import subprocess
import time

import ifaddr
import pytest

from forethought.cli.serve import _network_address
from forethought.store import backups, jobs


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
def test_serve_keeps_a_worker_running_that_does_its_jobs_and_ends_with_it(lab, ending):
    study, server = lab.add_study("dcm"), lab.serve()

    def workers():
        found = ["pgrep", "-g", str(server.process.pid), "-f", "until-input-ends"]
        return subprocess.run(found, capture_output=True, check=False).stdout.split()

    wait_until(lambda: backups.latest(lab.config))
    os.kill(int(*workers()), signal.SIGKILL)
    with lab.database.write() as connection:
        jobs.add(connection, "ada", study_id=study.id, kind="xlsx", bots=False, identified=False)

    def status():
        with lab.database.read() as connection:
            return jobs.of_study(connection, study.id, ["xlsx"], identified_too=False)[0].status

    wait_until(lambda: status() == "done")
    server.process.send_signal(ending)
    wait_until(lambda: not workers())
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


def test_a_taken_port_gets_one_line(sqlite_lab):
    printed = sqlite_lab.run("serve", "--port", sqlite_lab.serve().port, fails=True)
    assert "Address already in use" in printed
