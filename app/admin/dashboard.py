"""The list of studies, and the ways to a new one."""

from collections.abc import Callable

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from forethought.admin.access import log, role_in, signed_in_blueprint, study_for
from forethought.models.errors import InputError
from forethought.models.registry import TASKS
from forethought.store import accounts, participants
from forethought.studies import catalogue
from forethought.studies.design import MAX_FILE_BYTES, Design, from_toml, from_values
from forethought.web import database, gettext

blueprint = signed_in_blueprint("dashboard", url_prefix="")


@blueprint.get("", strict_slashes=False)
def studies(problem: str | None = None) -> str:
    with database().read() as connection:
        own = [study for study in catalogue.every(connection) if role_in(connection, study)]
        shown = [s for s in own if (s.status == "archived") == ("archived" in request.args)]
        rows = [(study, participants.totals(connection, study.id)) for study in shown]
    others = len(own) - len(shown)
    return render_template(
        "admin/studies.html", rows=rows, others=others, tasks=TASKS, problem=problem
    )


@blueprint.post("/new")
def create() -> ResponseReturnValue:
    values = {"name": request.form["name"], "task": request.form["task"]}
    return _add(lambda: from_values(values), "created the study")


@blueprint.post("/upload")
def upload() -> ResponseReturnValue:
    content, name = request.files["file"].read(MAX_FILE_BYTES + 1), request.form["name"].strip()

    def design() -> Design:
        uploaded = from_toml(content)
        return from_values(uploaded.values() | {"name": name or uploaded.name})

    return _add(design, "uploaded the study")


@blueprint.post("/studies/<name>/copy")
def copy(name: str) -> ResponseReturnValue:
    with database().read() as connection:
        original = study_for(connection, name, "editor")
    values = original.values() | {"name": request.form["name"]}
    return _add(lambda: from_values(values), f"copied the study from {original.name}")


def _add(design: Callable[[], Design], what: str) -> ResponseReturnValue:
    try:
        with database().write() as connection:
            study = catalogue.create(connection, design())
            accounts.set_role(connection, study.id, current_user.account.id, "editor")
            log(connection, study, what)
    except InputError as error:
        return studies(str(error)), 400
    flash(gettext("The study is open. You can change its design until someone starts."))
    return redirect(url_for("admin.overview.page", name=study.name), 303)
