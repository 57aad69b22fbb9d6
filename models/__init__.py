"""The science: the tasks' rules and their planners. Nothing here needs a server or a database."""
