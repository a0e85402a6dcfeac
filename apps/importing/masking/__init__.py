"""Finding what identifies someone, and putting a stand-in in its place."""
