"""Tables and queries: the only place with SQL."""

# Whoever uses `tables.metadata` must find these tables on it too.
from forethought.store import job_tables as job_tables
