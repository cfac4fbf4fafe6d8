"""The rules of FACEGRAM, and the course of a match. No input, output or numpy."""
