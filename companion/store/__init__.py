"""What is kept on disk: SQLite for matches, people and decks, and a folder of photos."""
