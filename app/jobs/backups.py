"""The daily backups in the data folder. A backup's name is the time at which it began."""

import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from forethought.config import Config
from forethought.store import backup
from forethought.store.database import Database
from forethought.store.tables import now

KEPT_FOR = timedelta(days=14)
_INTERVAL = timedelta(days=1)
_NAME = "%Y-%m-%dT%H%M%SZ.sqlite"


def existing(config: Config) -> dict[Path, datetime]:
    """With those that are being written, or were cut off: they too hold people's data."""
    found = {}
    for path in config.path("backups").glob("*"):
        with suppress(ValueError):  # a file that someone else put here
            found[path] = datetime.strptime(path.name.partition(backup.DRAFT_MARK)[0], _NAME)  # noqa: DTZ007
    return found


def next_path(config: Config) -> Path:
    return config.path("backups") / now().strftime(_NAME)


def keep_up(database: Database, config: Config) -> None:
    """Delete the backups that have expired, and make one if it is due."""
    backups = existing(config)
    for path, began in backups.items():
        if began + KEPT_FOR <= now():
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if not any(path.is_file() and now() < began + _INTERVAL for path, began in backups.items()):
        backup.write(database, next_path(config))
