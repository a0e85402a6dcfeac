"""The pages that every app shares."""
