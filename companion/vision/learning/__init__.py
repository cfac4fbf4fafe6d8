"""Learn a deck from a game as it is played."""
