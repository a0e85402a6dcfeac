"""Real mail, calendars and CRM exports, brought into a named company with stand-ins."""
