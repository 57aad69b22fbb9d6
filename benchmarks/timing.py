"""The error of logged times, and the delay from input to pixels, judged from outside the browser.

Usage: python benchmarks/timing.py [--trials N]
Needs Linux, Chromium, Xvfb and libXtst. The method is in docs/timing.md.
"""

import ctypes
import mmap
import os
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import choice, uniform
from threading import Event, Thread
from time import monotonic, sleep

import click
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from forethought.models.knight import board as grid

from support.lab import Lab
from support.players import Adult, Child, Player, seat_adult, seat_child

PACE = {"feedback_seconds": 0.05, "gap_seconds": 0.3}
SETTINGS = {
    "knight": PACE | {"deadline_seconds": 60},
    "dcm": PACE | {"phase_1_move_limit": 7},
}
WIDTH, HEIGHT = 1280, 800
STILL_MS = 50

FRAMES = """async (count) => {
  const stamps = [];
  while (stamps.length < count) stamps.push(await new Promise(requestAnimationFrame));
  return stamps;
}"""


def now() -> float:
    return monotonic() * 1000


class Screen:
    """An X server's input devices and pixels."""

    def __init__(self, name: str, pixels: mmap.mmap) -> None:
        self.name, self.pixels = name, pixels
        self.xlib, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.xlib.XOpenDisplay.restype = ctypes.c_void_p
        self.display = ctypes.c_void_p(self.xlib.XOpenDisplay(name.encode()))
        # The file is an XWD image: a header, a colour map, then the rows.
        header = struct.unpack_from(">20I", pixels)
        self.start, self.stride = header[0] + 12 * header[19], header[12]

    def send(self, kind: str, *arguments: int) -> float:
        """Inject an event, and return when it was sent."""
        getattr(self.xtest, f"XTestFake{kind}Event")(self.display, *arguments, ctypes.c_ulong(0))
        sent = now()
        self.xlib.XFlush(self.display)
        return sent

    def row(self, y: int) -> bytes:
        return self.pixels[self.start + y * self.stride : self.start + (y + 1) * self.stride]

    @contextmanager
    def watch(self, y: int) -> Iterator[list[float]]:
        """A growing list of the times at which a row of pixels changed."""
        changes, done = [], Event()

        def poll(seen: bytes) -> None:
            while not done.wait(0.0003):
                if (row := self.row(y)) != seen:
                    seen = row
                    changes.append(now())

        Thread(target=poll, args=[self.row(y)]).start()
        try:
            yield changes
        finally:
            done.set()


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    # In memory, because Xvfb flushes the file after drawing.
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        options = f"-displayfd 1 -nocursor -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir {folder}"
        with subprocess.Popen(["Xvfb", *options.split()], stdout=subprocess.PIPE) as server:
            try:
                name = f":{int(server.stdout.readline())}"
                with Path(folder, "Xvfb_screen0").open("rb") as file:
                    yield Screen(name, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            finally:
                server.terminate()


@dataclass
class Move:
    trial: int
    sent: float
    onset: float | None
    delay: float | None = None
    is_in_next_frame: bool | None = None


class Rig:
    """Plays through X, and notes what the screen does."""

    def __init__(self, screen: Screen, player: Player, slowdown: int) -> None:
        self.screen, self.player, self.page = screen, player, player.page
        player.next_trial()
        gaps = np.diff(self.page.evaluate(FRAMES, 30))
        self.period = gaps[gaps < 1.5 * gaps.min()].mean()
        self.left, self.top = self.page.evaluate(
            """() => {
              const border = (outerWidth - innerWidth) / 2;
              return [screenX + border, screenY + outerHeight - innerHeight - border];
            }"""
        )
        # With no window manager, keys go to the window under the pointer.
        screen.send("Motion", 0, WIDTH // 2, HEIGHT // 2)
        self.devtools = self.page.context.new_cdp_session(self.page)
        self.devtools.send("Performance.enable")
        metrics = self.devtools.send("Performance.getMetrics")["metrics"]
        # Chromium reads the same monotonic clock, so this places its frames on ours.
        self.origin = 1000 * next(m["value"] for m in metrics if m["name"] == "NavigationStart")
        assert abs(self.origin + self.page.evaluate("performance.now()") - now()) < 1000
        self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})

    def middle(self, selector: str) -> np.ndarray:
        x, y = Child.middle(self.player, selector)
        return np.array([self.left + x, self.top + y]).round().astype(int)

    def press(self) -> tuple[Callable[[], float], int, bool]:
        """How to make the next move, the row that will show it, and whether it ends the trial."""
        adult: Adult = self.player
        cell, goal, _ = adult.look()
        landings, left = grid.landings(15)[cell], grid.distances(15, goal)
        jumps = [index for index, to in enumerate(landings) if to != cell]
        # Wandering first gives about as many moves as a tree-house trial has.
        index = choice(jumps) if adult.n_moves < 4 else min(jumps, key=lambda j: left[landings[j]])
        code = self.screen.xlib.XKeysymToKeycode(self.screen.display, ord(adult.key_of[index]))
        adult.remember(goal, cell, adult.key_of[index], landings[index])

        def act() -> float:
            sent = self.screen.send("Key", code & 255, True)
            self.screen.send("Key", code & 255, False)
            return sent

        return act, self.middle(f'[data-cell="{landings[index]}"]')[1], landings[index] == goal

    def drop(self) -> tuple[Callable[[], float], int, bool]:
        child: Child = self.player
        (state, goal), (who, to) = child.look(), child.choice(closer=False)
        start = self.middle(f'[data-piece="{who}"]')
        end = self.middle(f'[data-place="{state.index("_")}"]')
        child.remember(goal, state, who, to)

        def act() -> float:
            self.screen.send("Motion", 0, *start.tolist())
            self.screen.send("Button", 1, True)
            # The drop ends a drag that is still being drawn, from a mouse of 125 Hz.
            for point in np.linspace(start, end, 10).astype(int).tolist():
                self.screen.send("Motion", 0, *point)
                sleep(0.008)
            return self.screen.send("Button", 1, False)

        return act, end[1], to == goal or child.n_moves == SETTINGS["dcm"]["phase_1_move_limit"]

    def settle(self, changes: list[float], after: float) -> tuple[float, float]:
        """When a row took on its final look, and when some frame began."""
        while True:
            while not changes or not after < changes[-1] < now() - STILL_MS:
                assert now() < after + 5000, "the screen did not change"
                sleep(0.01)
            changed = changes[-1]
            # Stillness can be a stall, so the page must also get through a few frames.
            frame = self.origin + self.page.evaluate(FRAMES, 4)[-1]
            if changes[-1] == changed:
                return changed, frame

    def play(self, task: str, trials: int) -> Iterator[Move]:
        plan, first = (self.press, ".frog") if task == "knight" else (self.drop, "[data-place]")
        onset_row, onset = self.middle(first)[1], None
        while self.player.trial <= trials:
            act, row, is_last = plan()
            # Input must fall anywhere in the frame, and anywhere in X's millisecond.
            sleep(uniform(0.005, 0.005 + 2 * self.period / 1000))
            with self.screen.watch(onset_row if is_last else row) as changes:
                move = Move(self.player.trial, act(), onset)
                pause = 1000 * PACE["gap_seconds"] if is_last else 0
                shown, frame = self.settle(changes, move.sent + pause)
                if is_last:
                    # On a slow page, that change can be the board being cleared.
                    self.player.next_trial()
                    onset, _ = self.settle(changes, move.sent + pause)
            if not is_last:
                move.delay = shown - move.sent
                wait = (frame - move.sent) % self.period
                move.is_in_next_frame = move.delay < wait + self.period
            yield move


def seat(task: str, lab: Lab, page: Page) -> Player:
    if task == "knight":
        return seat_adult(lab, lab.serve().url, page, **SETTINGS[task])
    child = seat_child(lab, lab.serve().url, page, **SETTINGS[task])
    child.trial = 0  # the rig waits for the first trial itself
    return child


def spread(errors: list[float]) -> str:
    return f"{np.mean(errors):+.2f} / {np.std(errors, ddof=1):.2f} / {max(errors, key=abs):+.1f}"


def measure(browser: Browser, screen: Screen, task: str, slowdown: int, trials: int) -> list[str]:
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Lab(Path(folder))) as lab,
        browser.new_page(no_viewport=True) as page,
    ):
        player = seat(task, lab, page)
        moves = list(Rig(screen, player, slowdown).play(task, trials))
        player.wait_until_saved()
        rows = lab.tables()["moves"]
    assert [row["state_after"] for row in rows] == [move[-1] for move in player.moves]
    logged = [(move, float(row["time_ms"])) for move, row in zip(moves, rows, strict=True)]
    between = [
        (time_b - time_a) - (b.sent - a.sent)
        for (a, time_a), (b, time_b) in pairwise(logged)
        if a.trial == b.trial
    ]
    # A trial's moves share one onset, so only the first counts.
    from_onset = [
        time - (b.sent - b.onset) for (a, _), (b, time) in pairwise(logged) if a.trial != b.trial
    ]
    drawn = [move for move in moves if move.delay is not None]
    delays = np.percentile([move.delay for move in drawn], [50, 95, 100])
    return [
        f"{'key' if task == 'knight' else 'drop'}, {slowdown}x",
        f"{spread(between)} ({len(between)})",
        f"{spread(from_onset)} ({len(from_onset)})",
        " / ".join(f"{delay:.0f}" for delay in delays),
        f"{np.mean([move.is_in_next_frame for move in drawn]):.0%} ({len(drawn)})",
    ]


@click.command(help=__doc__)
@click.option("--trials", default=7, type=click.IntRange(3), help="Trials for each row.")
def main(trials: int) -> None:
    with virtual_screen() as screen, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            headless=False,
            args=[
                "--ozone-platform=x11",
                "--window-position=0,0",
                f"--window-size={WIDTH},{HEIGHT}",
            ],
            env=os.environ | {"DISPLAY": screen.name},
        )
        print(
            "| input | error between moves, ms: mean / SD / worst (n) | error from onset, likewise "
            "| delay, ms: median / 95% / worst | next frame (n) |\n" + "| --- " * 5 + "|"
        )
        for task in SETTINGS:
            for slowdown in (1, 4):
                print("|", " | ".join(measure(browser, screen, task, slowdown, trials)), "|")
        print(f"\nChromium {browser.version}")
        browser.close()


if __name__ == "__main__":
    main()
