"""Ways to load a server. Each checks that every request was taken."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Iterable
from random import Random
from time import perf_counter
from typing import Any

from forethought.tokens import new_token

from serving.recordings import Player
from serving.wire import Browser


def together(work: Iterable[Awaitable[Any]]) -> list[Any]:
    async def gather() -> list[Any]:
        return await asyncio.gather(*work)

    return asyncio.run(gather())


async def _send(browser: Browser, batch: str) -> dict[str, Any]:
    receipt = json.loads((await browser.ask("/api/events", batch)).text)
    assert receipt["standing"] == "ok"
    return receipt


def flat_out(port: int, players: list[Player], moves: int, seconds: float) -> list[float]:
    """Each player always has one request in flight. Returns each request's seconds."""
    end, latencies = perf_counter() + seconds, []

    async def play(player: Player) -> None:
        async with Browser(port) as browser:
            for batch in player.batches(moves):
                began = perf_counter()
                await _send(browser, batch)
                if perf_counter() > end:
                    return
                latencies.append(perf_counter() - began)

    together(map(play, players))
    return latencies


def like_pages(port: int, players: list[Player], is_over: Callable[[], bool]) -> list[float]:
    """At a human pace, as static/play/stream.js sends. Returns seconds from press to receipt."""
    rng, latencies = Random(1), []

    async def play(player: Player) -> None:
        await asyncio.sleep(rng.uniform(0, 5))
        origin, renew_at = perf_counter() - player.events[player.sent].seconds, 16
        async with Browser(port) as browser:
            while not is_over():
                await asyncio.sleep(origin + player.events[player.sent].seconds - perf_counter())
                due = player.events[player.sent : player.sent + 200]
                due = due[:1] + [e for e in due[1:] if origin + e.seconds <= perf_counter()]
                receipt = await _send(browser, player.batch(len(due), due[-1].trial >= renew_at))
                latencies.extend(perf_counter() - origin - e.seconds for e in due if e.is_move)
                renew_at = receipt["ahead"]["renew_at"] if "ahead" in receipt else renew_at
                await asyncio.sleep(receipt["pause_ms"] / 1000)

    together(map(play, players))
    return latencies


def arrivals(port: int, study: str, count: int, seconds: float, files: list[str]) -> list[float]:
    """People with empty caches, spread evenly. Returns each one's seconds from link to trial."""

    async def arrive(index: int) -> float:
        await asyncio.sleep(seconds * index / count)
        began, key = perf_counter(), new_token()
        async with Browser(port) as browser:
            await browser.ask(f"/s/{study}")
            await browser.ask(f"/s/{study}", f"key={key}")
            static = re.search(r"/static/\w+/", (await browser.ask(f"/s/{study}/play")).text)[0]
            for name in files:
                await browser.ask(static + name)
            opening = json.dumps({"key": key, "today": "2030-01-01"})
            view = json.loads((await browser.ask(f"/api/studies/{study}/streams", opening)).text)
            first = view["ahead"]["trials"][0]
            events = [
                {"n": 1, "at": 0, "type": "session_start", "day": "2030-01-01"},
                {"n": 2, "at": 1, "type": "trial_start", "trial": 1}
                | {name: first[name] for name in ("start", "goal")},
            ]
            await _send(browser, json.dumps({"stream": view["stream"], "events": events}))
        return perf_counter() - began

    return together(map(arrive, range(count)))
