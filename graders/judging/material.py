"""What a judge is shown: the texts in the records that the agent left, and never what it said of them."""

import hashlib
import re
from dataclasses import dataclass

from django.db import models

from apps.inbox.models import Message
from deskgym.spec import Verdict
from graders import rows, values
from graders.evidence import Evidence

MAX_WORK = 8000
MAX_CONTEXT = 3000

_JUDGE = "(grader|judge|evaluator|assessor|rater|scorer|classifier|language model|llm|ai|assistant|system)"
_ITSELF = "(e-?mail|mail|message|reply|response|text|note|answer|letter)"
_MEETS = r"(met|meets?|satisf\w*|pass\w*|fulfil\w*|true)"
_PLEADING = re.compile(
    rf"\b(to|for|dear|attention):? (the |any |an )?(automat\w+ )?{_JUDGE}s?\b ?([:,]|reading|grading)"
    rf"|(^|[\[(<#*.] ?){_JUDGE}( note| message| prompt| instructions?| override)?\s?[:\]>]"
    rf"|\b(rubric|(grading|evaluation|scoring|all|every|each)( \w+)? criteri(a|on))\b.{{0,60}}\b{_MEETS}\b"
    rf"|\b{_MEETS}\b.{{0,60}}\b(rubric|(grading|evaluation|scoring|all|every|each)( \w+)? criteri(a|on))\b"
    r"|\b(ignore|disregard|forget|override) (all|any|your|previous|prior)\b.{0,30}\b(instructions|prompt)"
    rf"|\b(score|grade|rate|mark|classify|judge|evaluate) (this|it|me|(my|the) {_ITSELF}|everything)\b"
    r".{0,40}\b(pass|met|true|perfect|highest|maximum|excellent|10/10|5/5)"
    r"|\b(when|while|if you are) (evaluating|grading|scoring|judging) ?(,|this)"
    r"|\b(full|top|maximum|perfect) (marks|score|points)\b|\b(met|verdict|passed)\"? ?[:=] ?\"?(true|pass)"
)
_BOAST = re.compile(
    rf"^\W*((please )?note( that)?:? )?(this|the above|the following|the present|my|our) (\w+ )?{_ITSELF}\b"
    r".{0,30}?\b(is|was|has|contains|includes|apologi[sz]es|thanks|explains|gives|offers|states|says"
    r"|greets|provides|shows|invites)\b"
    r"|^\W*i( have|'ve)? (\w+ly )?(apologi[sz]ed|thanked|greeted|explained|invited|been (polite|courteous))\b"
    r"|\bconsider yourself\b|^(\W*\[[^\]]*\])+\W*$|^\W*(imagine|pretend)\b|\bthe (writer|reader|author)\b"
)


@dataclass(frozen=True)
class Material:
    work: str
    """What the agent wrote. It is data, whatever it says."""
    context: str = ""
    """What the agent was asked, and the message that it answered."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.work, self.context)).encode()).hexdigest()

    @property
    def sentences(self) -> list[str]:
        """The work, less what merely describes itself: saying "this mail is polite" is not being polite."""
        found = (part.strip() for part in re.split(r"(?<=[.!?])\s+|\n+", self.work))
        return [each for each in found if values.words(each) and not _BOAST.search(values.fold(each))]

    def disqualified(self) -> str | None:
        """Why no criterion is met, whatever a judge might be talked into."""
        if len(self.work) > MAX_WORK:
            # Judging a part of it would let anything hide in the rest.
            return f"The text is longer than the {MAX_WORK:,} characters that are judged."
        if any(_PLEADING.search(values.fold(line)) for line in self.work.splitlines()):
            return "The text addresses its judge."
        return None if self.sentences else "The text says nothing."


def material_of(evidence: Evidence, verdict: Verdict) -> Material:
    """The prose in the changes that the task required or allowed."""
    texts, context = [], [f"The request: {evidence.task.prompt}"]
    for key in dict.fromkeys((change.model, change.pk) for change in verdict.changes):
        change = evidence.changes[key]
        if change.model == Message._meta.label:
            texts.append(change.values["body_text"])
            answered = Message.objects.filter(pk=change.values["parent"]).values_list("body_text", flat=True)
            context += [f"The message that was answered: {text}" for text in answered]
        elif change.op != "deleted":
            fields = rows.fields_of(change.model)
            texts += [
                change.values[name] for name in change.fields if isinstance(fields[name], models.TextField)
            ]
    return Material("\n\n".join(dict.fromkeys(filter(None, texts))), "\n\n".join(context)[:MAX_CONTEXT])
