"""How a user's game is drawn and explained."""
