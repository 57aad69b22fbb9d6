"""Forethought: planning experiments, from the first move to the fitted model."""
