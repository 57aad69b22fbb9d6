"""Bots that play a study through the same service as people."""
