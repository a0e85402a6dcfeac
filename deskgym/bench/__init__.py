"""Benchmarks. Each measures us and its baseline in the same run, so that the ratio holds on any machine."""
