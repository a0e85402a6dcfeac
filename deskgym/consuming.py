"""Run a Celery worker on threads of this process, until it is told to stop."""

from celery import Celery


def consume(app: Celery, queue: str, threads: int, *, prefetch: int) -> None:
    """`prefetch` is how many jobs it may hold for each thread."""
    app.conf.update(
        worker_prefetch_multiplier=prefetch,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        # An acknowledgement that Redis missed would hold its thread's place for ever.
        broker_transport_options={"ack_emulation": False},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )
    app.Worker(
        pool="threads",
        concurrency=threads,
        queues=[queue],
        loglevel="WARNING",
        quiet=True,
        # With its event loop, a worker on threads never takes another job once Redis has been restarted.
        use_eventloop=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
