"""How each move was made, and what several hosts share."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("moves", sa.Column("input", sa.Text(), nullable=True))
    op.add_column("jobs", sa.Column("n_crashes", sa.Integer(), server_default="0", nullable=False))
    op.create_table(
        "job_files",
        sa.Column("attempt", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("attempt", "part", name="pk_job_files"),
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_secrets"),
    )
    op.create_index("ix_participants_study_id_is_bot", "participants", ["study_id", "is_bot"])
    op.create_index(
        "ix_participants_finished",
        "participants",
        ["study_id", "is_bot", "status"],
        sqlite_where=sa.text("status = 'finished'"),
        postgresql_where=sa.text("status = 'finished'"),
    )
    _keep_studies_as_they_are()


def _keep_studies_as_they_are() -> None:
    """Children who start later must not get lessons or sounds that the earlier ones lacked."""
    connection = op.get_bind()
    found = connection.execute(sa.text("SELECT id, settings FROM studies WHERE task = 'dcm'"))
    for study_id, settings in found.all():
        kept = json.dumps(json.loads(settings) | {"practice": False, "sound": False})
        change = sa.text("UPDATE studies SET settings = :kept WHERE id = :id")
        connection.execute(change, {"kept": kept, "id": study_id})
