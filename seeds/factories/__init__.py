"""factory-boy factories. The background and the planted records come from the same ones."""
