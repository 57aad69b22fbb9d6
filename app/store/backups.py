"""The automatic backups in the data folder. A backup's name is the time at which it began."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import Engine

from forethought.config import Config
from forethought.models.errors import InputError
from forethought.store import snapshot
from forethought.store.tables import now

KEPT_FOR = timedelta(days=14)
MOST_KEPT = 20
_INTERVAL = timedelta(days=1)
_ROOM_FOR_PLAY = 100_000_000
_NAME = "%Y-%m-%dT%H%M%SZ.sqlite"


def existing(config: Config) -> dict[Path, datetime]:
    """With those that are being written, or were cut off: they too hold people's data."""
    found = {}
    for path in config.path("backups").glob("*"):
        with suppress(ValueError):  # a file that someone else put here
            name = path.name.partition(snapshot.DRAFT_MARK)[0]
            found[path] = datetime.strptime(name, _NAME)  # noqa: DTZ007
    return found


def latest(config: Config) -> datetime | None:
    """A backup that is dated in the future, by a clock that was wrong, does not count."""
    whole = (began for path, began in existing(config).items() if path.is_file())
    return max((began for began in whole if began <= now()), default=None)


def next_path(config: Config) -> Path:
    began = now()
    while (path := config.path("backups") / began.strftime(_NAME)).exists():
        began += timedelta(seconds=1)
    return path


def make(engine: Engine, config: Config) -> None:
    """A backup must never be what fills the disk and stops play."""
    path, needed = next_path(config), snapshot.expected_bytes(engine) + _ROOM_FOR_PLAY
    if shutil.disk_usage(config.folder).free < needed:
        raise InputError(f"A backup needs {needed / 1e6:,.0f} MB free in {config.folder}.")
    snapshot.write(engine, path)
    _delete(sorted(existing(config), key=lambda one: (one == path, one))[:-MOST_KEPT])


def keep_up(engine: Engine, config: Config) -> None:
    """Delete the backups that have expired, and make one if it is due."""
    _delete([path for path, began in existing(config).items() if began + KEPT_FOR <= now()])
    if (latest(config) or datetime.min) + _INTERVAL <= now():  # noqa: DTZ901
        make(engine, config)


def _delete(paths: list[Path]) -> None:
    for path in paths:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
