"""The engine's numbers and names, put into sentences."""
