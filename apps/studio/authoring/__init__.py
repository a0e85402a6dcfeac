"""Author a task by doing it: stage, ask, show, check and prove."""
