"""The studio's tabs. Each part adds its own from the module that holds its URLs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tab:
    label: str
    url: str
    """It is current on every path below this one."""
    icon: str
    order: int
    roles: tuple[str, ...] = ()


TABS: dict[str, Tab] = {}


def add(tab: Tab) -> None:
    TABS[tab.label] = tab
