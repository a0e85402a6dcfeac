"""Families about users, rules and who may change them."""
