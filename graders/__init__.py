"""Evidence in, verdict out. Not a public package."""
