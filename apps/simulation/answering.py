"""What a character says to a message, and the `ask` action."""

from apps.inbox.models import Recipient
from apps.simulation.models import Character, Question
from apps.simulation.understanding import Reading, language, read
from apps.simulation.voicing import voiced
from apps.workplace.transactions import writing


def answer(character: Character, reading: Reading, asked_in: Recipient | None = None) -> str:
    """Nothing, if the message needs no reply."""
    replies = language()["replies"]
    if reading.sweeping:
        return voiced(character.name, replies["swamped"])
    raised = [fact for fact in character.facts.all() if reading.raises(fact.cues, fact.hints)]
    due = [fact for fact in raised if reading.asks or not fact.told]
    for fact in due:
        fact.told, fact.asked_in = True, fact.asked_in or asked_in
        fact.save()
    if due:
        return voiced(character.name, " ".join(fact.says for fact in due))
    return voiced(character.name, replies["puzzled"]) if reading.asks else ""


def ask(text: str) -> str:
    """The requester replies at once."""
    with writing("agent"):
        with writing("world"):
            requester, reading = Character.objects.filter(requester=True).first(), read(f"{text}?")
            said = requester and answer(requester, reading)
        return Question.objects.create(text=text, reply=said or language()["replies"]["nothing"]).reply
