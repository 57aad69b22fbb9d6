"""The tables of background work and of erasure."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Integer, Table, Text

from forethought.store.tables import metadata

# An export that was asked for on the dashboard. The queue only says when to look at this row.
downloads = Table(
    "downloads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("study_id", Integer, ForeignKey("studies.id"), nullable=False),
    Column("file_format", Text, nullable=False),
    Column("bots", Boolean, nullable=False),
    Column("identified", Boolean, nullable=False),
    Column("who", Text, nullable=False),
    Column("requested_at", DateTime, nullable=False),
    Column("status", Text, nullable=False),  # queued, running, done or failed
    Column("attempt", Text),  # the one run whose result counts, and the name of its folder
    Column("touched_at", DateTime, nullable=False),  # the last sign of life, or the end
    Column("n_bytes", BigInteger),
    Column("problem", Text),
)

# Digests of the keys, stream tokens and card codes of those who were erased.
tombstones = Table("tombstones", metadata, Column("digest", Text, primary_key=True))
