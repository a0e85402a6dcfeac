"""The pages on which a task is authored."""
