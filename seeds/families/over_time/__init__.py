"""Work with people who answer, and in a workplace that changes meanwhile."""
