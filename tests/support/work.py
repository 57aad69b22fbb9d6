"""The worker's round, in the test's own process."""

from forethought.jobs import worker
from forethought.jobs.queue import open_queue


def work(lab):
    with open_queue(lab.database, lab.config) as queue:
        worker.requeue_stale(lab.database, queue)
        worker.queue_twins(lab.database, queue)
        for _ in range(queue.huey.pending_count()):
            queue.huey.execute(queue.huey.dequeue())
