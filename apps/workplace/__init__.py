"""People, roles, the clock, and the pages that every object shares."""
