"""How a model declares who may do what. `access` is the only module that evaluates it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

from django.db import models

if TYPE_CHECKING:
    from apps.workplace.models import Staff


class Role(models.TextChoices):
    SALES_REP = "sales_rep", "Sales rep"
    SALES_MANAGER = "sales_manager", "Sales manager"
    SUPPORT_AGENT = "support_agent", "Support agent"
    SUPPORT_LEAD = "support_lead", "Support lead"
    FINANCE = "finance", "Finance"
    OPS_ADMIN = "ops_admin", "Operations admin"


Roles = frozenset[Role]
NOBODY: Roles = frozenset()
EVERYONE: Roles = frozenset(Role)
SALES: Roles = frozenset({Role.SALES_REP, Role.SALES_MANAGER})
SUPPORT: Roles = frozenset({Role.SUPPORT_AGENT, Role.SUPPORT_LEAD})
MANAGERS: Roles = frozenset({Role.SALES_MANAGER, Role.SUPPORT_LEAD})
FINANCE: Roles = frozenset({Role.FINANCE})
ADMIN: Roles = frozenset({Role.OPS_ADMIN})


class Reach(Enum):
    """Which records a right extends to."""

    ALL = "all"
    TEAM = "team"
    """Those owned by the user, by anyone below them, or by one of their queues."""
    OWN = "own"


Rule = Reach | Callable[["Staff"], models.Q]


@dataclass(frozen=True)
class Rights:
    read: Roles = EVERYONE
    create: Roles = NOBODY
    edit: Roles = NOBODY
    delete: Roles = NOBODY
    sees: Rule = Reach.ALL
    changes: Rule = Reach.TEAM
    sees_all: Roles = NOBODY
    changes_all: Roles = NOBODY
    shown_to: Mapping[str, Roles] = field(default_factory=dict)
    """Fields that only these roles can read."""
    set_by: Mapping[str, Roles] = field(default_factory=dict)
    """Fields that only these roles can write."""
