"""FACEGRAM companion: a scorekeeper that reads the table from a photo."""
