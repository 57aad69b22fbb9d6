"""Seconds and peak memory of the commands and Python calls, on simulated participants.

Usage: python benchmarks/commands.py [--scale 0.1 --scale 10] [--database postgresql] [--only NAME]
Scale 1 is the paper's size. Each item is a process of its own, whose start counts in its time.
Needs Linux. The figures are in docs/performance.md.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from math import inf
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.postgres import Postgres

PARTICIPANTS = {"knight": 75, "dcm": 73}
PLAYED = 8  # the rest of a study are copies of them


class Item(NamedTuple):
    command: str
    needs: str = ""  # the item that writes its input
    largest: float = inf  # a scale that keeps the whole run to minutes
    is_new: bool = False  # whether it starts from an empty database


def call(code: str) -> str:
    return f"python -c 'import forethought as f; {code}'"


ITEMS = {
    "simulate": Item(
        "forethought simulate study --participants {n} --seed 1", largest=1, is_new=True
    ),
    "export CSV": Item("forethought export study --bots --out csv"),
    "export Parquet": Item("forethought export study --bots --out parquet --format parquet"),
    "export XLSX": Item("forethought export study --bots --out xlsx --format xlsx", largest=1),
    "import CSV": Item("forethought import study csv", "export CSV", is_new=True),
    "import Parquet": Item("forethought import study parquet", "export Parquet", is_new=True),
    "import XLSX": Item("forethought import study xlsx", "export XLSX", largest=1, is_new=True),
    "one twin": Item("python -m commands_steps twin"),
    "report": Item("forethought report study --bots --out report"),
    "recover": Item("forethought recover {task} --participants {n} --out recovery", largest=0.25),
    "backup": Item("forethought backup --out backup"),
    "restore": Item("forethought restore backup --replace", "backup", is_new=True),
    "load()": Item(call('f.load("parquet")'), "export Parquet"),
    "fit()": Item(call('f.fit("parquet").to_pickle("fits")'), "export Parquet"),
    "predict()": Item(
        call(
            'import pandas; t = pandas.read_pickle("fits"); f.predict("parquet", t.model.max(), t)'
        ),
        "fit()",
    ),
    "simulate()": Item(call('f.simulate("{task}", participants={n})'), largest=1),
    "erase": Item("python -m commands_steps erase"),
}


class Study:
    def __init__(self, folder: Path, new_url: Callable[[], str], task: str, n: int) -> None:
        self.folder, self.new_url, self.task, self.n = folder, new_url, task, n
        self.results: dict[str, str] = {}
        self.filled = self.install()
        self.run(
            f"forethought simulate study --participants {min(n, PLAYED)} --seed 1", self.filled
        )
        self.run("python -m commands_steps copy {n}", self.filled)

    def install(self) -> dict[str, str]:
        environment = os.environ | {
            "FORETHOUGHT_DATA": tempfile.mkdtemp(dir=self.folder),
            "FORETHOUGHT_DATABASE_URL": self.new_url(),
            "PYTHONPATH": str(Path(__file__).resolve().parent),
            "PATH": str(Path(sys.executable).parent),
        }
        self.run("forethought study new study --preset {task}", environment)
        return environment

    def run(self, command: str, environment: dict[str, str]) -> str:
        words = shlex.split(command.format(n=self.n, task=self.task))
        log, began = self.folder / "log", perf_counter()
        with (
            log.open("w") as out,
            subprocess.Popen(words, env=environment, cwd=self.folder, stdout=out, stderr=out) as p,
        ):
            _, status, used = os.wait4(p.pid, 0)
        if status:
            raise click.ClickException(f"{shlex.join(words)}\n{log.read_text()}")
        seconds, cpu = perf_counter() - began, used.ru_utime + used.ru_stime
        return f"{seconds:.1f} | {cpu:.1f} | {used.ru_maxrss / 1024:,.0f}"

    def measure(self, name: str) -> str:
        if name not in self.results:
            if (item := ITEMS[name]).needs:
                self.measure(item.needs)
            environment = self.install() if item.is_new else self.filled
            self.results[name] = self.run(item.command, environment)
        return self.results[name]


@click.command(help=__doc__)
@click.option("--scale", "scales", type=float, multiple=True, default=[0.1, 10])
@click.option("--database", type=click.Choice(["sqlite", "postgresql"]), default="sqlite")
@click.option("--task", type=click.Choice(list(PARTICIPANTS)), default="knight")
@click.option("--only", type=click.Choice(list(ITEMS)), multiple=True)
def main(scales: list[float], database: str, task: str, only: list[str]) -> None:
    with ExitStack() as stack:
        new_url: Callable[[], str] = str
        if database == "postgresql":
            stack.callback((postgres := Postgres()).remove)
            new_url = postgres.new_database
        studies: dict[float, Study] = {}
        click.echo("| item | scale | seconds | CPU seconds | peak MB |\n" + "| --- " * 5 + "|")
        for name in (name for name in ITEMS if name in only or not only):
            for scale in sorted({min(scale, ITEMS[name].largest) for scale in scales}):
                if scale not in studies:
                    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                    n = max(1, round(scale * PARTICIPANTS[task]))
                    studies[scale] = Study(folder, new_url, task, n)
                remark = "" if scale in scales else " (the largest run)"
                click.echo(f"| {name} | {scale:g}{remark} | {studies[scale].measure(name)} |")


if __name__ == "__main__":
    main()
