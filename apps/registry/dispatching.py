"""Keep a job in the broker for each rollout that waits. Whatever the broker loses is sent again."""

import logging
from contextlib import suppress
from datetime import timedelta
from itertools import islice, zip_longest

from celery import current_app
from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from apps.registry.models import Rollout, Run
from deskgym.spec.runs import JOB, QUEUE

logger = logging.getLogger(__name__)
MOST_QUEUED = 500
PAUSE = timedelta(seconds=0.9)

_last_waiting: set[str] = set()


def dispatch() -> None:
    if not settings.BROKER_URL:
        return
    waiting = Rollout.objects.filter(state="waiting", run__distributed=True, run__cancelled=False)
    counts = dict(waiting.values_list("run").annotate(count=Count("id")).order_by())
    if _last_waiting - counts.keys():
        _empty_the_queue()
    _last_waiting.clear()
    _last_waiting.update(counts)
    now = timezone.now()
    due = Run.objects.filter(Q(dispatched_at=None) | Q(dispatched_at__lt=now - PAUSE), id__in=counts)
    # Every node does this, and one of them at a time is enough.
    if not counts or not due.update(dispatched_at=now):
        return
    in_turn = zip_longest(*([run] * min(count, MOST_QUEUED) for run, count in counts.items()))
    jobs = list(islice((run for turn in in_turn for run in turn if run), MOST_QUEUED))
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            queued = broker.default_channel.queue_declare(QUEUE).message_count  # type: ignore[attr-defined]
            for run in jobs[queued:]:
                current_app.send_task(
                    JOB, [run], queue=QUEUE, connection=broker, ignore_result=True, retry=False
                )
    except (OperationalError, RedisError) as error:
        logger.warning("The broker does not answer, and will be tried again: %s", error)


def _empty_the_queue() -> None:
    """A run that is over leaves jobs behind, which would hold up the others. Theirs are sent again."""
    with suppress(OperationalError, RedisError), current_app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
        broker.default_channel.queue_purge(QUEUE)  # type: ignore[attr-defined]
