"""Support's work on cases."""
