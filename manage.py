#!/usr/bin/env python
"""Django's commands, for working on deskgym itself."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "apps.server.settings.control")
    execute_from_command_line(sys.argv)
