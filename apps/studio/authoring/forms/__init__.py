"""The forms of the guide. Each needs the scene to be bound."""
