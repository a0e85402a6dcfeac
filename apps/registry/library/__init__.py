"""Tasks that are data: where they are kept, and how they travel."""
