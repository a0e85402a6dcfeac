"""The benchmarks that need no browser."""
