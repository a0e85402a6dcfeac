"""Cheap models that score writing in place of a judge or a real outcome, while they agree with it."""
