from django.db import models

from apps.registry.models import Episode
from apps.studio.models.members import Member


class Play(models.Model):
    """An episode that a person played in the studio."""

    episode = models.OneToOneField(Episode, models.PROTECT, primary_key=True, related_name="play")
    player = models.ForeignKey(Member, models.PROTECT, related_name="plays")
    from_step = models.PositiveIntegerField(null=True, help_text="Where they took another episode over.")
    page = models.TextField(default="/", help_text="Of the workplace: the one that they last had open.")
    replayed = models.BooleanField(
        null=True, help_text="Whether its actions, played again, did the same work."
    )
    replay_fault = models.TextField(blank=True, default="")
