"""Files as people export them, read into a `Batch` that lives in memory alone."""
