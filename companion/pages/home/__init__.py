"""The first screen, setting up a game, and the rules."""
