"""The studies that an installation holds."""

import re
from dataclasses import dataclass
from functools import lru_cache

from forethought.models.contract import Settings
from forethought.models.errors import InputError, suggest
from forethought.models.registry import find_task
from forethought.store import studies
from forethought.store.database import Connection
from forethought.store.tables import Record
from forethought.studies.design import NAME_PATTERN, Design


class UnknownStudyError(InputError):
    pass


@dataclass(frozen=True)
class Study(Design):
    id: int


def is_name(text: str) -> bool:
    return bool(re.fullmatch(NAME_PATTERN, text))


def create(connection: Connection, design: Design) -> Study:
    if studies.find(connection, design.name):
        raise InputError(f"There is already a study called {design.name}. Choose another name.")
    studies.add(
        connection,
        design.name,
        title=design.title,
        task=design.task.name,
        task_version=design.task.version,
        settings=design.play.model_dump_json(),
    )
    return get(connection, design.name)


def get(connection: Connection, name: str, *, lock: bool = False) -> Study:
    row = studies.find(connection, name, lock=lock) if is_name(name) else None
    if row is None:
        names = [study.name for study in studies.every(connection)]
        hint = suggest(name, names) if names else "Make one with `forethought study new`."
        raise UnknownStudyError(f"There is no study called {name!r}. {hint}")
    return _study(row)


def every(connection: Connection) -> list[Study]:
    return [_study(row) for row in studies.every(connection)]


@lru_cache(maxsize=256)
def stored_settings(task: str, settings_json: str) -> Settings:
    return find_task(task).settings.model_validate_json(settings_json)


def _study(row: Record) -> Study:
    play = stored_settings(row.task, row.settings)
    return Study(row.name, find_task(row.task), row.title, play, row.id)
