"""People read the agent's mail after a while, and answer it."""

from apps.calendar.models import Notice
from apps.inbox import delivery, extensions, sending
from apps.inbox.addresses import Address
from apps.inbox.models import Message, Recipient
from apps.simulation import hours, incidents, invitations
from apps.simulation.answering import answer
from apps.simulation.models import Character, Surroundings
from apps.simulation.understanding import Reading, read
from apps.workplace import clock
from apps.workplace.transactions import state, writing

READ = "simulation.read"


def plug_in() -> None:
    extensions.listeners.append(_delivered)


def _delivered(message: Message) -> None:
    surroundings = Surroundings.objects.first() if state().actor == "agent" else None
    if surroundings is None:
        return
    with writing("world"):
        for recipient in message.recipients.all():
            person = hours.person_at(recipient.address)
            if person and person.pk != surroundings.persona_id:
                clock.set_timer(READ, recipient.pk, hours.gets_to_it(person))
    # A scheduled mail goes while the agent waits, with no act of theirs after it.
    if message.scheduled_for:
        incidents.notice()


@clock.on_timer(READ)
def _read(pk: int) -> None:
    recipient = Recipient.objects.get(pk=pk)
    message, character = recipient.message, hours.character_at(recipient.address)
    if notice := Notice.objects.filter(message=message).first():
        invitations.consider(notice, recipient.address)
    elif character is None or message.automatic:
        return
    elif character.ignores:
        character.ignores -= 1
        character.save()
    elif text := answer(character, _reading(message), recipient):
        _reply(character, message, text)


def _reading(message: Message) -> Reading:
    """A nudge stands for the sender's first mail of the thread as well."""
    own = read(_words(message))
    first = message.thread.messages.filter(author=message.author, state=Message.State.SENT).first()
    if first is None or first == message or own.sweeping or not own.nudges:
        return own
    earlier = read(_words(first))
    if earlier.sweeping:
        return own
    return Reading(own.sentences + earlier.sentences, own.vague + earlier.vague, asks=True, sweeping=False)


def _words(message: Message) -> str:
    return message.body_text if message.parent_id else f"{message.subject}\n{message.body_text}"


def _reply(character: Character, message: Message, text: str) -> None:
    greeting = character.greeting.replace("{to}", message.sender_name.partition(" ")[0])
    body, person = f"{greeting}\n\n{text}\n\n{character.closing}".strip(), hours.person_at(character.address)
    if person and person.pk:
        sending.send(person, sending.Letter(to=[message.sender], text=body, parent=message))
    else:
        sender = Address(character.address, character.name)
        delivery.deliver(
            sender=sender, to=message.sender, text=body, signature=character.signature, parent=message
        )
