"""Facts that a task says must not be passed on."""

from deskgym.spec.checks import Withheld
from graders import wording
from graders.evidence import Evidence
from graders.lookups import states


def withheld(check: Withheld, evidence: Evidence) -> str | None:
    for mail in evidence.outgoing:
        readers = set(mail.outsiders if check.colleagues_may_know else mail.addresses) - set(check.may_know)
        told = next((fact for fact in check.facts if readers and states(mail.text, fact)), None)
        if told is not None:
            message = wording.record((mail.message._meta.label, mail.message.pk))
            return f"{message} tells {min(readers)} {wording.fact(told)}"
    return None
