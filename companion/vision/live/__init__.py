"""A camera that stays on: its frames, what moves in them, and how it is aimed."""
