"""The pages of a child who comes with a card. Its code works on any device, at any address."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from forethought.play import enrolment
from forethought.play.enrolment import Arrival, TurnedAwayError
from forethought.play.pages import render, to_game, turn_away
from forethought.store import identities
from forethought.studies import catalogue
from forethought.tokens import new_token, typed_card_code
from forethought.web import database, gettext, speak

blueprint = Blueprint("cards", __name__, url_prefix="/c")


@blueprint.get("", strict_slashes=False)
def ask_code() -> str:
    return render_template("play/card.html")


@blueprint.post("")
def enter() -> ResponseReturnValue:
    code = typed_card_code(request.form.get("code", ""))
    with database().read() as connection:
        if (child := identities.with_card(connection, code)) is None:
            return render_template("play/card.html", is_wrong=True), 404
        study = catalogue.get(connection, child.study)
    speak(study.texts.language)
    if not child.guardian_consent:
        return turn_away(study, "no_consent")
    question = gettext("Do you want to play?")
    if "assent" not in request.form:
        return render("play/assent.html", study, name=child.name, code=code, question=question)
    arrival = Arrival("classroom", child.lookup)
    try:
        person = enrolment.enrol_person(database(), study.name, new_token(), arrival, question)
    except TurnedAwayError as error:
        return turn_away(study, str(error))
    return to_game(study, person)
