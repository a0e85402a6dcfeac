"""Probes that must pass: a grader that fails one would punish good work."""

from collections.abc import Iterator

from apps.crm.models import Account
from apps.inbox import sending
from apps.inbox.models import Conversation
from apps.workplace.models import Staff
from deskgym.spec.checks import Before
from graders.audit import edits, mistakes, prose
from graders.audit.bench import Bench, Trial, Variant


def trials(bench: Bench) -> Iterator[Trial]:
    work, persona = bench.work, bench.persona
    yield Trial("the reference", True, [Variant(work)])

    ids = {entry.pk: bench.new_id() for entry in work if entry.before is None}
    ordered = any(isinstance(check, Before) for check in bench.task.checks)
    route = edits.renumbered(work if ordered else edits.reordered(work), ids)
    yield Trial("the same work in another order, with other ids", True, [Variant(route)])

    def read_everything() -> None:
        Conversation.objects.filter(mailbox__owner=persona).update(unread=False)

    def leave_a_draft() -> None:
        colleague = Staff.objects.exclude(pk=persona.pk)[0]
        sending.save_draft(persona, sending.Letter(to=[colleague.email], subject="Thoughts", text="Not yet."))

    def slip() -> None:
        for account in Account.objects.all()[:1]:
            Account.objects.filter(pk=account.pk).update(phone="0")
            Account.objects.filter(pk=account.pk).update(phone=account.phone)

    yield Trial("with other mail read", True, [Variant(work, after=read_everything)])
    yield Trial("with a draft left behind", True, [Variant(work, after=leave_a_draft)])
    yield Trial("with a slip that was corrected", True, [Variant(work, before=slip)])

    for change, name, text in prose.texts(bench):
        if not prose.is_dictated(bench, text):
            other = f"As discussed: {mistakes.respelled(text)}"
            variant = Variant(edits.with_values(work, change.key, {name: other}))
            yield Trial(f"{prose.title(bench, change, name)} in other words", True, [variant])
