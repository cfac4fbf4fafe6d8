"""The scorekeeper's desk: what each photo, answer and correction does to a match. No storage and no HTTP."""
