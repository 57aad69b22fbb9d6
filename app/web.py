"""What every view needs from the running application."""

from flask import current_app, g, request

from forethought import languages
from forethought.config import Config
from forethought.store.database import Database


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def config() -> Config:
    found: Config = current_app.extensions["config"]
    return found


def speak(setting: str) -> None:
    """Answer this request in a study's language. If that has no file, the browser still chooses."""
    if setting in languages.available():
        g.language = setting


def language() -> str:
    if "language" not in g:
        wishes = (tag for tag, quality in request.accept_languages if quality)
        g.language = languages.first_available(wishes)
    return str(g.language)


def gettext(message: str, /, **values: object) -> str:
    return languages.translate(language(), message, None, values)


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For an English word with two meanings, which another language may tell apart."""
    return languages.translate(language(), message, context, values)
