"""A player's own tiles: hints, challenges and who starts."""
