from apps.studio.models.members import ApiToken, Member, SignInLink
from apps.studio.models.plays import Play

__all__ = ["ApiToken", "Member", "Play", "SignInLink"]
