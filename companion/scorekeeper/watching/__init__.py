"""A camera that watches the table."""
