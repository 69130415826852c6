"""How Tasban is drawn and explained."""
