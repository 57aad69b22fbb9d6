"""The pages that a participant sees.

A personal link carries its key after `#`, which browsers put in no request, log or referrer. It
belongs to the tab, so two players on one machine never share a key.
"""

import re
from datetime import timedelta

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response

from forethought.play.enrolment import enrol_person
from forethought.store import participants
from forethought.studies import catalogue
from forethought.studies.catalogue import Study
from forethought.tokens import TOKEN_PATTERN, new_token
from forethought.web import database

blueprint = Blueprint("play", __name__, url_prefix="/s/<name>")
_LAST_PLAYER = "forethought_player"


@blueprint.get("", strict_slashes=False)
def welcome(name: str) -> str | Response:
    study = _study(name)
    if name != study.name:  # the cookie's path has one spelling
        return redirect(url_for(".welcome", name=study.name))
    last_key = request.cookies.get(_LAST_PLAYER, "")
    with database().read() as connection:
        last = participants.with_key(connection, last_key) if _is_key(last_key) else None
    # The form brings its own key, so that a double click takes one place.
    return _render("play/welcome.html", study, last=last, key=new_token())


@blueprint.post("")
def start(name: str) -> Response:
    study, key = _study(name), request.form.get("key", "")
    if not _is_key(key):
        abort(400)
    if enrol_person(database(), study.name, key).stream_id:
        # The Back button can bring up a used form, and the next player must not get its game.
        return redirect(url_for(".welcome", name=study.name), 303)
    response = redirect(url_for(".game", name=study.name, _anchor=key), 303)
    response.set_cookie(
        _LAST_PLAYER,
        key,
        max_age=timedelta(days=180),
        path=url_for(".welcome", name=study.name),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.get("/play")
def game(name: str) -> str:
    return _render("play/game.html", _study(name))


def _is_key(text: str) -> bool:
    return bool(re.fullmatch(TOKEN_PATTERN, text))


def _study(name: str) -> Study:
    with database().read() as connection:
        return catalogue.get(connection, name)


def _render(template: str, study: Study, **context: object) -> str:
    title = study.title or study.task.title(gettext)
    return render_template(template, study=study, title=title, **context)
