"""Settings, the two URL roots and the entry points."""
