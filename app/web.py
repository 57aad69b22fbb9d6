"""What every view needs from the running application."""

from flask import current_app

from forethought.config import Config
from forethought.store.database import Database


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def config() -> Config:
    found: Config = current_app.extensions["config"]
    return found
