"""The rubric judge. It sees only work that has passed the state checks, and can only lower its score."""
