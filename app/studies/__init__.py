"""Studies: their files, their catalogue, and who joins which condition."""
