"""Give each line of the log the id of the episode that it is about."""

import logging


class WithEpisode(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        request = getattr(record, "request", None)
        match = getattr(request, "resolver_match", None)
        named = match.kwargs.get("id") if match and "episodes/" in match.route else None
        record.episode = getattr(record, "episode", None) or getattr(request, "episode", named)
        return True
