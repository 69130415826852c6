"""How Heckmeck is drawn and explained."""
