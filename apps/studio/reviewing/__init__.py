"""Read episodes step by step, compare them, and say what they turned out to be."""
