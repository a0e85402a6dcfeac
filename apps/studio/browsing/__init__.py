"""The catalogue of tasks, and each task's page."""
