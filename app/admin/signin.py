"""Signing in and out, and making the first account."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from forethought.admin import accounts
from forethought.models.errors import InputError
from forethought.store import accounts as store
from forethought.store.tables import Record
from forethought.tokens import digest
from forethought.web import database

blueprint = Blueprint("signin", __name__)
logins = LoginManager()
logins.session_protection = None  # it would keep a hash of the IP address


class Experimenter(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Record) -> None:
        self.name: str = account.name
        self.account = account
        # A new password changes the id, which signs out every browser.
        self.id = f"{digest(account.password_hash)[:16]}{account.name}"


def _load(user_id: str) -> Experimenter | None:
    with database().read() as connection:
        account = store.find(connection, user_id[16:])
    user = Experimenter(account) if account else None
    return user if user and user.id == user_id else None


logins.user_loader(_load)


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    problem = None
    if request.method == "POST":
        try:
            account = accounts.sign_in(database(), request.form["name"], request.form["password"])
        except InputError as error:
            problem = str(error)
        else:
            return _enter(account)
    with database().read() as connection:
        is_new = not store.every(connection)
    page = render_template("admin/sign_in.html", problem=problem, is_new=is_new)
    return page, 403 if problem else 200


@blueprint.get("/welcome")
def welcome(problem: str | None = None) -> str:
    """An invitation carries its token after `#`, which is in no request or log."""
    shortest = accounts.MIN_PASSWORD_LENGTH
    return render_template("admin/welcome.html", problem=problem, shortest=shortest)


@blueprint.post("/welcome")
def join() -> ResponseReturnValue:
    account = current_user.account if current_user.is_authenticated else None
    try:
        with database().write() as connection:
            invitation = store.find_invitation(connection, digest(request.form["token"]))
            if invitation is None:
                abort(410, "This link has been used, has expired, or was not copied whole.")
            account = account or accounts.create(
                connection,
                request.form["name"],
                request.form["password"],
                is_administrator=invitation.study_id is None,
            )
            accounts.accept(connection, invitation, account)
    except InputError as error:
        return welcome(str(error)), 400
    return _enter(account)


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for(".sign_in"), 303)


def _enter(account: Record) -> ResponseReturnValue:
    login_user(Experimenter(account))
    return redirect(url_for("admin.dashboard.studies"), 303)
