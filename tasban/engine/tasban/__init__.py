"""Tasban: pirate ships, six dice, and the choice between firing and rolling again."""
