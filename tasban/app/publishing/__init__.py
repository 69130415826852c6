"""Publishing notebooks with Voilà."""
