"""Who can open a study, and the log of what they did."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from forethought.admin import accounts
from forethought.admin.access import log, signed_in_blueprint, study_for
from forethought.admin.paging import Page
from forethought.store import accounts as store
from forethought.store import audit
from forethought.web import database

blueprint = signed_in_blueprint("team", "/studies/<name>/team")
_ROLES = ("viewer", "editor")


@blueprint.get("")
def page(name: str, link: str | None = None) -> str:
    shown = Page.requested()
    with database().read() as connection:
        study = study_for(connection, name, "viewer")
        context = {
            "members": store.members(connection, study.id),
            "invitations": store.count_invitations(connection, study.id),
            "entries": audit.latest(connection, study.id, shown.offset, shown.size + 1),
        }
    return render_template("admin/team.html", link=link, page=shown, **context)


@blueprint.post("")
def invite(name: str) -> str:
    if (role := request.form["role"]) not in _ROLES:
        abort(400)
    with database().write() as connection:
        study = study_for(connection, name, "editor")
        token = accounts.invite(connection, study.id, role)
        log(connection, study, f"invited a new {role}")
    return page(name, url_for("admin.signin.welcome", _anchor=token, _external=True))


@blueprint.post("/cancel")
def cancel_invitations(name: str) -> ResponseReturnValue:
    with database().write() as connection:
        study = study_for(connection, name, "editor")
        store.drop_invitations(connection, study.id)
        log(connection, study, "cancelled the open invitations")
    return redirect(url_for(".page", name=name), 303)


@blueprint.post("/<int:account_id>")
def set_role(name: str, account_id: int) -> ResponseReturnValue:
    role = request.form["role"] or None
    with database().write() as connection:
        study = study_for(connection, name, "editor", lock=True)
        others = {m.id: m for m in store.members(connection, study.id) if not m.is_administrator}
        # Nobody changes their own role, so a study keeps an editor.
        if role not in (None, *_ROLES) or account_id not in others.keys() - {
            current_user.account.id
        }:
            abort(400)
        store.set_role(connection, study.id, account_id, role)
        if role != "editor":  # or they could let themselves back in by a link that they made
            store.drop_invitations(connection, study.id)
        who = others[account_id].name
        log(connection, study, f"made {who} {role}" if role else f"removed {who}")
    return redirect(url_for(".page", name=name), 303)
