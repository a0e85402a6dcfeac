"""Plays actions in Chromium. It knows a URL, and nothing of tasks or of the control API."""

from deskgym.browser.driver import Driver, Window

__all__ = ["Driver", "Window"]
