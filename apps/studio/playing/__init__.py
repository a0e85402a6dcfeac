"""People play tasks: the human baseline, and demonstrations."""
