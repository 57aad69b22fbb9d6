"""An open study for each task, with a few bots in it."""

from forethought.bots.links import DirectLink
from forethought.bots.simulation import Cohort, Simulation
from forethought.models.registry import TASKS
from forethought.store import studies
from forethought.store.database import Database
from forethought.studies import catalogue
from forethought.studies.design import from_values


def add_demo_studies(database: Database) -> None:
    for task in TASKS.values():
        play = {**task.demo, "compare_with": "twin"}
        design = from_values({"name": f"{task.name}-demo", "task": task.name, "play": play})
        with database.write() as connection:
            if studies.find(connection, design.name):
                continue
            catalogue.create(connection, design)
        cohort = Cohort(size=3, seed=1)
        list(Simulation(DirectLink(database, design.name), cohort).run())
