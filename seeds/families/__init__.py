"""The task families. Any module here is searched for them."""
