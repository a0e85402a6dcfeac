"""A small business that the agent runs for some weeks, with simulated customers and a rival."""
