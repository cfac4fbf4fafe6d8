"""Seeded generators of decks, tables and games. Every picture is drawn here, from shapes and noise."""
