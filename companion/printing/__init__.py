"""A deck of our own, for those who have no box: its artwork and its PDF."""
