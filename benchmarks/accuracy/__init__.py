"""Whole rendered games on decks, tables and lights that training never used."""
