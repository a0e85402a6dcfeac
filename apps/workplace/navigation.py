"""Which apps and tabs a person sees, and which of them the page belongs to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from apps.workplace.extensions import App, Tab, registered

if TYPE_CHECKING:
    from apps.workplace.models import Staff

APP_COOKIE = "desk_app"
MAX_TABS = 11


@dataclass(frozen=True)
class Navigation:
    apps: list[App]
    app: App | None
    every_tab: list[Tab]
    tabs: list[tuple[Tab, int]]
    more: list[Tab]
    current: Tab | None


def apps_for(staff: "Staff") -> list[App]:
    return [app for app in registered(App) if app.visible(staff)]


def tabs_for(staff: "Staff") -> list[Tab]:
    return [tab for tab in registered(Tab) if tab.visible(staff)]


def navigation(staff: "Staff", path: str, chosen_app: str) -> Navigation:
    apps, every_tab = apps_for(staff), tabs_for(staff)
    under = [tab for tab in every_tab if path == tab.url or (tab.url != "/" and path.startswith(tab.url))]
    current = max(under, key=lambda tab: len(tab.url), default=None)
    fitting = [app for app in apps if not current or not current.apps or app.key in current.apps]
    app = min(fitting, key=lambda app: (app.key != chosen_app, staff.role not in app.roles), default=None)

    of_app = [tab for tab in every_tab if not tab.apps or (app and app.key in tab.apps)]
    tabs = [tab for tab in of_app if tab is current or not tab.switcher_only]
    movable = [tab for tab in tabs if tab.apps and tab is not current]
    more = movable[MAX_TABS - len(tabs) - 1 :] if len(tabs) > MAX_TABS else []
    shown = [(tab, tab.count(staff) if tab.count else 0) for tab in tabs if tab not in more]
    return Navigation(apps, app, every_tab, shown, more, current)
