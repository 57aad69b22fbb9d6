"""Sign-in and the dashboard."""
