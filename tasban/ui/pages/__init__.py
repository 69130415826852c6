"""Whole views: the explorer, a game, its review, the strategy lab and the guides."""
