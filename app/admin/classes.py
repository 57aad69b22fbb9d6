"""Rosters, cards and the bell. Names are for editors alone."""

import tempfile
from pathlib import Path
from typing import Annotated

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from markupsafe import Markup
from pydantic import Field, TypeAdapter, ValidationError

from forethought.admin.access import log, signed_in_blueprint, study_for
from forethought.jobs import erasure
from forethought.models.errors import InputError
from forethought.play import bell
from forethought.store import identities
from forethought.store.tables import Record
from forethought.studies import editing, roster
from forethought.studies.design import from_values
from forethought.web import config, database, gettext

blueprint = signed_in_blueprint("classes", "/studies/<name>/classes")
_CHILDREN = TypeAdapter[list[roster.Child]](
    Annotated[list[roster.Child], Field(max_length=roster.MAX_CHILDREN)]
)
_CLASS = "/<int(max=1000000):number>"


@blueprint.get("")
def page(name: str, problem: str | None = None) -> str:
    with database().read() as connection:
        classes = identities.classes(connection, study_for(connection, name, "editor").id)
    return render_template("admin/classes.html", classes=classes, problem=problem)


@blueprint.post("/preview")
def preview(name: str) -> ResponseReturnValue:
    from forethought.exports.roster import read_roster

    with database().read() as connection:
        study = study_for(connection, name, "editor")
        known = identities.children(connection, study.id)
    with tempfile.TemporaryDirectory(dir=config().folder) as scratch:
        request.files["file"].save(path := Path(scratch, "roster"))
        try:
            children, skipped = read_roster(path, request.form.get("class_name", ""))
        except InputError as error:
            return page(name, str(error)), 400
    context = {"children": children, "skipped": skipped, "known": known}
    return render_template(
        "admin/roster.html", json=_CHILDREN.dump_json(children).decode(), **context
    )


@blueprint.post("")
def add(name: str) -> ResponseReturnValue:
    try:
        children = _CHILDREN.validate_json(request.form["children"])
    except ValidationError:
        abort(400, "The roster did not arrive whole. Upload it again.")
    with database().write() as connection:
        study = study_for(connection, name, "editor", lock=True)
        added = roster.add(connection, study, children, vouched="vouched" in request.form)
        values = study.values()
        values["recruitment"]["sources"] = list(
            dict.fromkeys([*study.recruitment.sources, "classroom"])
        )
        editing.revise(connection, study, from_values(values))
        log(connection, study, f"uploaded a roster of {len(children)}, of whom {added} were new")
    flash(gettext("Children added: %(count)s. Open a class to print its cards.", count=added))
    return redirect(url_for(".page", name=name), 303)


@blueprint.get(_CLASS)
def one(name: str, number: int) -> str:
    return render_template("admin/class.html", children=_children(name, number), number=number)


@blueprint.get(f"{_CLASS}/cards")
def cards(name: str, number: int) -> str:
    import segno

    address = url_for("cards.ask_code", _external=True)
    printed = [
        (child, Markup(segno.make_qr(f"{address}#{child.card_code}").svg_inline(omitsize=True)))
        for child in _children(name, number)
        if child.guardian_consent
    ]
    return render_template("admin/cards.html", cards=printed, address=address)


@blueprint.post(f"{_CLASS}/bell")
def ring(name: str, number: int) -> ResponseReturnValue:
    with database().write() as connection:
        study = study_for(connection, name, "editor")
        rung = bell.ring(connection, study.id, number)
        log(connection, study, f"rang the bell for class {number}")
    flash(gettext("The bell has rung. Children it stops: %(count)s.", count=rung))
    return redirect(url_for(".one", name=name, number=number), 303)


@blueprint.post("/remove/<int(max=2147483647):child>")
def remove(name: str, child: int) -> ResponseReturnValue:
    with database().read() as connection:
        study = study_for(connection, name, "editor")
    erasure.erase_from_roster(database(), config(), study, child, current_user.name)
    return redirect(url_for(".page", name=name), 303)


def _children(name: str, number: int) -> list[Record]:
    with database().read() as connection:
        study = study_for(connection, name, "editor")
        return identities.children(connection, study.id, number) or abort(404)
