"""Real dice from a file.

A file is read unasked only if its contents allow one reading. What a heading means is not guessed.

1. `text` turns the file into sheets, and `cells` and `grid` give each cell its kind.
2. `tallies` and `throws` find every block of cells that could be dice.
3. `candidates` reads those `blocks`, and leaves out the ones that `arithmetic` explains.
4. `choice` holds what the file's owner ticks, if more than one is left.
"""
