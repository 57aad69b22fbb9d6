"""Alembic's entry point. `forethought.store.schema` hands it an open transaction."""

from alembic import context

from forethought.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
