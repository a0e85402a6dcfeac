"""Tasks, runs and traces, and the control API."""
