"""How each game is drawn and explained."""
