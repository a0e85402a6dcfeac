"""The pages of the mail app."""
