"""The tables of background work and of erasure."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from forethought.store.tables import metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Integer, ForeignKey("studies.id"), nullable=False),
    Column("kind", Text, nullable=False),  # an export's format, "report" or "twins"
    Column("bots", Boolean, nullable=False, default=False),
    Column("identified", Boolean, nullable=False, default=False),
    Column("method", Text),
    Column("scores", LargeBinary),  # an uploaded file
    Column("n_bots", Integer),  # to simulate before a report
    Column("participant_id", Integer),  # whose twin; none for all who are due
    Column("who", Text, nullable=False),
    Column("requested_at", DateTime, nullable=False),
    Column("status", Text, nullable=False),  # queued, running, done or failed
    Column("attempt", Text),  # the one run whose result counts, and the name of its folder
    Column("touched_at", DateTime, nullable=False),  # the last sign of life, or the end
    Column("n_bytes", BigInteger),
    Column("problem", Text),
    Column("progress", Text),  # in the end, any remarks
    Column("basis", Text),  # the data that a report came from
    Column("version", Text),
    Column("n_crashes", Integer, nullable=False, server_default="0"),
)

# On PostgreSQL, the finished files.
job_files = Table(
    "job_files",
    metadata,
    Column("attempt", Text, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# The play of a participant's comparison bots, as of their first `n_moves` moves.
twins = Table(
    "twins",
    metadata,
    Column("participant_id", Integer, ForeignKey("participants.id"), primary_key=True),
    Column("n_moves", Integer, nullable=False),
    Column("version", Text, nullable=False),
    Column("fitted_at", DateTime, nullable=False),
    Column("problem", Text),
    Column("result", Text),  # JSON
)

fits = Table(
    "fits",
    metadata,
    Column("participant_id", Integer, ForeignKey("participants.id"), primary_key=True),
    Column("model", Text, primary_key=True),
    Column("method", Text, nullable=False),
    Column("n_moves", Integer, nullable=False),
    *(Column(name, Double, nullable=False) for name in ("loglik", "aic", "bic")),
    Column("parameters", Text, nullable=False),  # JSON
    Column("version", Text, nullable=False),
    Column("fitted_at", DateTime, nullable=False),
)

# Digests of the keys, stream tokens and card codes of those who were erased.
tombstones = Table("tombstones", metadata, Column("digest", Text, primary_key=True))
