"""The entry point for a WSGI server of your own: `wsgi:app`."""

from forethought.factory import create_app

app = create_app()
