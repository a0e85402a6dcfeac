"""One format for the logs of servers and workers."""

import logging
import os

from pythonjsonlogger.json import JsonFormatter


def formatter() -> logging.Formatter:
    if os.environ.get("DESKGYM_LOG_FORMAT", "").lower() != "json":
        return logging.Formatter()
    names = {"levelname": "level", "name": "logger"}
    return JsonFormatter("%(levelname)s %(name)s %(message)s", rename_fields=names, timestamp="time")
