"""Factories, the company generator and the task families. Not a public package."""
