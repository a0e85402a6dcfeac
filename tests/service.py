"""The queues, rules, targets and support mailbox that leads and cases need."""

from types import SimpleNamespace

import pytest

from apps.crm.models import CaseRule, LeadRule, ServiceTarget
from apps.inbox.models import Mailbox
from apps.workplace.models import Queue, QueueMember


@pytest.fixture
def service_desk(cast):
    """Ravi is in the queue of large leads, and Sam in the general one. Only Lena takes urgent cases."""
    queues = {}
    for name, holds, member in (
        ("Large", "leads", cast.ravi),
        ("General", "cases", cast.sam),
        ("Urgent", "cases", cast.lena),
    ):
        queues[name.lower()] = Queue.objects.create(name=name, holds=holds)
        QueueMember.objects.create(queue=queues[name.lower()], staff=member)
    LeadRule.objects.create(position=1, name="Known", to_account_owner=True)
    LeadRule.objects.create(position=2, name="Big", min_headcount=500, queue=queues["large"])
    CaseRule.objects.create(position=1, name="Fires", priority="urgent", queue=queues["urgent"])
    CaseRule.objects.create(position=2, name="Rest", queue=queues["general"])
    ServiceTarget.objects.create(priority="urgent", reply_hours=1, resolution_hours=4)
    ServiceTarget.objects.create(priority="normal", reply_hours=8, resolution_hours=32)
    mailbox = Mailbox.objects.create(
        team="support", team_name="Support", team_address="support@halcyonfleet.example"
    )
    return SimpleNamespace(mailbox=mailbox, **queues)
