"""The only place that lists the tasks."""

from forethought.models import dcm, knight
from forethought.models.contract import Task
from forethought.models.errors import InputError, suggest

TASKS = {task.name: task for task in (dcm.TASK, knight.TASK)}


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f"There is no task called {name!r}. {suggest(name, TASKS)}")
    return TASKS[name]
