"""Changing what is already on the sheet."""
