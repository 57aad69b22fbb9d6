"""The worker's round, in the test's own process."""

from forethought.jobs import worker


def work(lab):
    worker.queue_jobs(lab.database, lab.config)
    worker.run_jobs(lab.database, lab.config)
