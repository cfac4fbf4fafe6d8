"""Filmed games, scored hands-free."""
