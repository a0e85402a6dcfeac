"""Everything that deskgym raises on purpose."""


class DeskgymError(Exception):
    """The base of the family."""


class BadInput(DeskgymError, ValueError):
    """An unknown task or agent, a wrong token, a value out of range. Trying again won't help."""


class EpisodeEnded(DeskgymError):
    """The episode has its verdict, and takes no more actions."""


class Outage(DeskgymError):
    """Something other than the agent broke. The episode is `errored`, and has no reward."""


class ServerError(Outage):
    """The server could not be started or reached, or it failed."""


class AtCapacity(ServerError):
    """No server has room for another episode just now."""


class BrowserError(Outage):
    """There is no browser, or it died."""


class AgentError(Outage):
    """The agent could not play: its program crashed, or its model did not answer."""
