"""Tasks that centre on the calendar."""
