"""What pages and lessons draw with: the board, moves, dice, odds and their reasons."""
