"""Learn a deck from photos of its tiles."""
