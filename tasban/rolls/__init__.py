"""Real dice from a file.

Nothing here goes by what a heading means. `candidates` lists every block of cells that could be
dice, less those that arithmetic explains. If more than one is left, the file's owner is asked.
"""
