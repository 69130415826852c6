"""Heckmeck: worms, eight dice, and the choice between stopping and rolling again."""
