"""Teaching, reviewing and keeping decks."""
