"""Studies: their files, their catalogue and their rosters."""
