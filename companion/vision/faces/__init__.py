"""What is printed on a tile: its colour, its expression and its mood."""
