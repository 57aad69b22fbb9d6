"""oTree under `prodserver`, in an environment of its own, and the load that is put on it."""

import asyncio
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from time import perf_counter, sleep
from typing import Self
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import psycopg
from websockets.asyncio.client import ClientConnection, connect

HERE = Path(__file__).resolve().parent
PEER = HERE / ".peers" / "otree"
MOVE = {"goal": "h8", "state_before": "a1", "action": "b3", "state_after": "b3", "time_ms": 812.5}
EXPORTED_PLAYERS = 100


def install() -> None:
    if not PEER.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
    packages = ["otree==6.0.15", "psycopg2-binary==2.9.13"]
    subprocess.run([PEER / "bin/pip", "install", "-q", *packages], check=True)


async def send(player: ClientConnection, first: int, size: int) -> None:
    moves = [{"trial": n // 10, "move": n % 10, **MOVE} for n in range(first, first + size)]
    await player.send(json.dumps(moves))
    answer = json.loads(await player.recv())
    assert answer["live_method_payload"] == {"stored": size}, answer


async def load(urls: list[str], size: int, seconds: float) -> tuple[int, list[float]]:
    acknowledged, latencies = 0, []

    async def keep_playing(player: ClientConnection) -> None:
        nonlocal acknowledged
        numbers = count(size, size)
        while (sent := perf_counter()) < end:
            await send(player, next(numbers), size)
            # A late answer adds no moves, but leaving its latency out would trim the tail.
            latencies.append(perf_counter() - sent)
            acknowledged += size if perf_counter() <= end else 0

    players = [await connect(url, proxy=None, compression=None, ping_interval=None) for url in urls]
    try:
        await asyncio.gather(*(send(player, 0, size) for player in players))
        end = perf_counter() + seconds
        await asyncio.gather(*map(keep_playing, players))
    finally:
        await asyncio.gather(*(player.close() for player in players))
    return acknowledged, latencies


class Otree:
    def __init__(self, database_url: str | None, core: int) -> None:
        self.database_url, self.core = database_url, core

    def __enter__(self) -> Self:
        install()
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="otree-")))
            shutil.copytree(HERE / "otree_project", self.folder, dirs_exist_ok=True)
            (self.folder / "_static").mkdir()
            self._start(stack)
            self.cleanup = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self.cleanup.close()

    def play(
        self, players: int, moves_in_a_request: int, seconds: float
    ) -> tuple[int, list[float]]:
        """The moves acknowledged in `seconds` of a closed loop, and each message's latency."""
        urls = [self._live_url(code) for code in self._enrol(players)]
        before = self._stored()
        moves, latencies = asyncio.run(load(urls, moves_in_a_request, seconds))
        # oTree answers before it commits. A request waits for the lock that covers the commit.
        self._fetch("/api/otree_version")
        assert self._stored() - before == (players + len(latencies)) * moves_in_a_request
        return moves, latencies

    def export(self, rows: int) -> tuple[float, float]:
        """Seconds and the server's peak MB for a CSV of `rows` moves, which replace all others."""
        self._enrol(EXPORTED_PLAYERS)
        self._sql("DELETE FROM moves_move")
        self._sql(
            f"""WITH RECURSIVE numbers(n) AS
                (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {rows})
            INSERT INTO moves_move (player_id, trial, move, {", ".join(MOVE)})
            SELECT (SELECT max(id) FROM moves_player) - n % {EXPORTED_PLAYERS},
                n / {EXPORTED_PLAYERS} / 10, n / {EXPORTED_PLAYERS} % 10,
                {", ".join(map(repr, MOVE.values()))}
            FROM numbers"""
        )
        began = perf_counter()
        csv = self._fetch("/api/export_app_custom?app=moves")
        seconds = perf_counter() - began
        assert csv.count(b"\n") == rows + 1
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return seconds, int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def _start(self, stack: ExitStack) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.address = f"127.0.0.1:{listener.getsockname()[1]}"
        # Nothing is inherited, so no error reporting can be on. The only other call to the outside
        # is the update check of the page /server_check, which is never opened.
        environment = {"PATH": str(PEER / "bin"), "OTREE_PRODUCTION": "1", "PYTHONUNBUFFERED": "1"}
        if self.database_url:
            environment["DATABASE_URL"] = self.database_url
        log = self.folder / "log"
        self.server = subprocess.Popen(
            [PEER / "bin/otree", "prodserver", self.address],
            cwd=self.folder,
            env=environment,
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
            # The timeout worker, a child, inherits both the core and the process group.
            preexec_fn=lambda: os.sched_setaffinity(0, {self.core}),
            process_group=0,
        )
        stack.callback(self._stop)
        deadline = perf_counter() + 60
        # The worker is waited for too, or its imports would take the core from the first moves.
        while not ("is listening" in log.read_text() and self._answers()):
            assert self.server.poll() is None, log.read_text()
            assert perf_counter() < deadline, log.read_text()
            sleep(0.1)

    def _answers(self) -> bool:
        with suppress(URLError):
            return bool(self._fetch("/api/otree_version"))
        return False

    def _stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()

    def _fetch(self, path: str, body: dict | None = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        with build_opener(ProxyHandler({})).open(f"http://{self.address}{path}", data) as response:
            return response.read()

    def _enrol(self, players: int) -> list[str]:
        request = {"session_config_name": "moves", "num_participants": players}
        code = json.loads(self._fetch("/api/sessions", request))["code"]
        details = json.loads(self._fetch(f"/api/get_session/{code}", {}))
        return [participant["code"] for participant in details["participants"]]

    def _live_url(self, code: str) -> str:
        page = self._fetch(f"/InitializeParticipant/{code}").decode()
        path = re.search(r'data-socket-url="(/live[^"]+)"', page)[1]
        return f"ws://{self.address}{path.replace('&amp;', '&')}"

    def _stored(self) -> int:
        return self._sql("SELECT count(*) FROM moves_move")[0]

    def _sql(self, statement: str) -> tuple | None:
        if self.database_url:
            database = psycopg.connect(self.database_url, autocommit=True)
        else:
            database = sqlite3.connect(self.folder / "db.sqlite3", isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchone() if cursor.description else None
