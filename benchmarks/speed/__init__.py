"""How fast a turn is read, and what a watched table costs."""
